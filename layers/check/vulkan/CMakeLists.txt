include(${PROJECT_SOURCE_DIR}/layers/loader/vulkan/Layer.cmake)

handoff_vulkan_layer(handoff_check_vk
    NAME VK_LAYER_HANDOFF_check
    DESCRIPTION "Tells handoff check what a program shares, and in what order"
    SOURCES barriers.c descriptors.c draws.c layer.c memory.c passes.c pipelines.c recording.c
        spirv.c stages.c submit.c sync.c transfers.c
    SEES ipc shared/util.h layers/check/link layers/check/vulkan
    LINKS handoff_check)
set_target_properties(handoff_check_vk PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
