# One copy serves both layers of a process. `handoff check` also preloads it, into programs that
# may have no sanitizer's runtime.
add_library(handoff_check SHARED descriptors.c handles.c link.c polling.c sites.c speech.c
    ${PROJECT_SOURCE_DIR}/ipc/channel.c)
handoff_sees(handoff_check ipc shared/util.h layers/check/link)
target_compile_options(handoff_check PRIVATE -fno-sanitize=all)
target_link_options(handoff_check PRIVATE -fno-sanitize=all -static-libgcc LINKER:-z,nodelete)
target_link_libraries(handoff_check PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
install(TARGETS handoff_check LIBRARY DESTINATION ${HANDOFF_LAYER_DIR})
