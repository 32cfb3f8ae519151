add_library(handoff_faults_cl MODULE
    acquire.c clones.c commands.c events.c imports.c kernels.c latitude.c layer.c programs.c
    properties.c provisional.c queries.c queues.c rewrite.c semaphores.c signals.c svm.c
    svm_commands.c teardown.c
    argument_shortcuts.c build_inputs.c device_queue_support.c program_states.c svm_buffers.c
    svm_shortcuts.c)
handoff_sees(handoff_faults_cl
    layers/faults/common layers/faults/opencl layers/faults/table layers/loader)
target_link_libraries(handoff_faults_cl PRIVATE fault_common layer_loader_opencl)
install(TARGETS handoff_faults_cl LIBRARY DESTINATION ${HANDOFF_LAYER_DIR})
