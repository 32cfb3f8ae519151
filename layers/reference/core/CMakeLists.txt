add_library(reference_core STATIC identity.c memory.c shared_file.c sync.c sync_watch.c)
handoff_sees(reference_core layers/reference/core)
target_link_libraries(reference_core PUBLIC Threads::Threads)
# Waiter threads may outlive a loader's dlclose().
target_link_options(reference_core INTERFACE LINKER:-z,nodelete)
