include(${PROJECT_SOURCE_DIR}/layers/loader/vulkan/Layer.cmake)
handoff_vulkan_layer(handoff_faults_vk NAME VK_LAYER_HANDOFF_faults
    DESCRIPTION "Gives the driver beneath the one fault that HANDOFF_FAULT names"
    SOURCES barriers.c compression.c inputs.c modifiers.c rendering.c
        fences.c layer.c memory.c queries.c resources.c semaphores.c submit.c sync.c teardown.c
    EXTENSIONS VK_HANDOFF_faults
    SEES layers/faults/common layers/faults/table layers/faults/vulkan
    LINKS fault_common)
