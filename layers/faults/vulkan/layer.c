#include "layers/faults/vulkan/faults.h"

const struct layer this_layer = {
    .hook_tables =
        (const struct layer_hook *const[]){fence_hooks, memory_hooks, query_hooks, resource_hooks,
                                           semaphore_hooks, submit_hooks, teardown_hooks,
                                           compression_hooks, barrier_hooks, input_hooks,
                                           modifier_hooks, rendering_hooks, NULL},
    .added_extensions = (const char *const[]){FAULT_MARKER_VULKAN, NULL},
    .hides_extension = hides_extension,
};
