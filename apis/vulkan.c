#include "apis/operations.h"

#include "consumers/vulkan/steps.h"
#include "producers/vulkan/steps.h"
#include "shared/probe.h"
#include "shared/vulkan/image.h"
#include "shared/vulkan/modifiers.h"
#include "shared/vulkan/recording.h"
#include "shared/vulkan/sync.h"
#include "shared/vulkan/teardown.h"

/* Vulkan's one queue is ordered by barriers. */
static void already_ordered(const struct step *step)
{
    (void)step;
}

const struct api_operations OPERATIONS_OF_API_VULKAN = {
    .describe_devices = vulkan_describe_devices,
    .flush = vulkan_flush,
    .describe_memory = vulkan_describe_memory,
    .collect = vulkan_collect,
    .upload = vulkan_upload,
    .handlers =
        {
            [OP_OPEN] = {vulkan_open},
            [OP_ADOPT_HABITS] = {vulkan_adopt_habits},
            [OP_TEAR_DOWN] = {vulkan_tear_down},
            [OP_FINISH] = {vulkan_finish},
            [OP_FINISH_QUEUE] = {vulkan_finish},
            [OP_IDENTIFY] = {.answer = vulkan_identify},
            [OP_FOLLOW] = {already_ordered},
            [OP_STALL] = {vulkan_stall},
            [OP_POLL_STALL] = {.answer = vulkan_poll_stall},
            [OP_AWAIT_STALL] = {.answer = vulkan_await_stall},
            [OP_QUERY_IMAGE] = {.answer = vulkan_query_image},
            [OP_QUERY_MODIFIER] = {.answer = vulkan_query_modifier},
            [OP_QUERY_EVERY_TYPE] = {vulkan_query_every_type},
            [OP_QUERY_TYPES] = {.answer = vulkan_query_types},
            [OP_HEAP_USAGE] = {.answer = vulkan_heap_usage},
            [OP_CREATE_PRIVATE] = {vulkan_create_private},
            [OP_CREATE_MEMORY] = {vulkan_create_memory},
            [OP_CREATE_WITHIN] = {vulkan_create_within},
            [OP_CREATE_PART] = {vulkan_create_part},
            [OP_EXPORT_MEMORY] = {vulkan_export_memory},
            [OP_IMPORT_MEMORY] = {.answer = vulkan_import_memory},
            [OP_ACQUIRE] = {vulkan_acquire},
            [OP_RELEASE] = {vulkan_release},
            [OP_WRITE] = {vulkan_write},
            [OP_TRANSFORM] = {vulkan_transform},
            [OP_READ] = {vulkan_read},
            [OP_CREATE_SYNC] = {vulkan_create_sync},
            [OP_EXPORT_SYNC] = {vulkan_export_sync},
            [OP_IMPORT_SYNC] = {vulkan_import_sync},
            [OP_SIGNAL] = {vulkan_signal},
            [OP_WAIT] = {vulkan_wait},
            [OP_HOST_SIGNAL] = {vulkan_host_signal},
            [OP_HOST_WAIT] = {.answer = vulkan_host_wait},
            [OP_QUERY_SYNC] = {.answer = vulkan_query_sync},
            [OP_RESET_FENCE] = {vulkan_reset_fence},
        },
};
