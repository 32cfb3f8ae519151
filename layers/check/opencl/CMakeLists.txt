add_library(handoff_check_cl MODULE commands.c events.c kernels.c layer.c memory.c semaphores.c
    transfers.c)
handoff_sees(handoff_check_cl ipc shared/util.h layers/loader layers/check/link layers/check/opencl)
target_link_libraries(handoff_check_cl PRIVATE layer_loader_opencl handoff_check)
set_target_properties(handoff_check_cl PROPERTIES INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
# The driver's callbacks may outlive a loader's dlclose().
target_link_options(handoff_check_cl PRIVATE LINKER:-z,nodelete)
install(TARGETS handoff_check_cl LIBRARY DESTINATION ${HANDOFF_LAYER_DIR})
