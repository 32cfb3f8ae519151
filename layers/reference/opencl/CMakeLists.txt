add_library(handoff_reference_cl MODULE command.c context.c image.c imported.c layer.c
    memory_import.c platform.c properties.c semaphore.c)
handoff_sees(handoff_reference_cl layers/loader layers/reference/core layers/reference/opencl)
target_link_libraries(handoff_reference_cl PRIVATE layer_loader_opencl reference_core)
install(TARGETS handoff_reference_cl LIBRARY DESTINATION ${HANDOFF_LAYER_DIR})
