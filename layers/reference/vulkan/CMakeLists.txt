include(${PROJECT_SOURCE_DIR}/layers/loader/vulkan/Layer.cmake)

handoff_vulkan_layer(handoff_reference_vk
    NAME VK_LAYER_HANDOFF_reference
    DESCRIPTION "Emulates external memory, semaphores and fences on lavapipe"
    SOURCES capabilities.c device.c families.c memory.c modifiers.c present.c primitives.c
        queue.c submit.c
    EXTENSIONS VK_HANDOFF_reference VK_KHR_external_fence_fd VK_KHR_external_memory_fd
        VK_KHR_external_semaphore_fd VK_EXT_external_memory_dma_buf
        VK_EXT_image_drm_format_modifier VK_EXT_queue_family_foreign
    SEES layers/reference/core layers/reference/vulkan
    LINKS reference_core)
# The core's waiter threads may still be on their way out when the loader unloads the layer.
target_link_options(handoff_reference_vk PRIVATE -Wl,-z,nodelete)
