#include "apis/operations.h"

#include "consumers/opencl/steps.h"
#include "producers/opencl/steps.h"
#include "shared/opencl/image.h"
#include "shared/probe.h"

const struct api_operations OPERATIONS_OF_API_OPENCL = {
    .describe_devices = opencl_describe_devices,
    .run_case = fixture_run,
    .flush = opencl_flush,
    .describe_memory = opencl_describe_memory,
    .collect = opencl_collect,
    .upload = opencl_upload,
    .handlers =
        {
            [OP_OPEN] = {opencl_open},
            [OP_TEAR_DOWN] = {opencl_tear_down},
            [OP_FINISH] = {opencl_finish},
            [OP_FINISH_QUEUE] = {opencl_finish_queue},
            [OP_IDENTIFY] = {.answer = opencl_identify},
            [OP_FOLLOW] = {opencl_follow},
            [OP_STALL] = {opencl_stall},
            [OP_POLL_STALL] = {.answer = opencl_poll_stall},
            [OP_AWAIT_STALL] = {.answer = opencl_await_stall},
            [OP_QUERY_IMAGE] = {.answer = opencl_query_image},
            [OP_CREATE_PRIVATE] = {opencl_create_private},
            [OP_CREATE_PART] = {opencl_create_part},
            [OP_IMPORT_MEMORY] = {.answer = opencl_import_memory},
            [OP_ACQUIRE] = {opencl_acquire},
            [OP_RELEASE] = {opencl_release},
            [OP_WRITE] = {opencl_write},
            [OP_TRANSFORM] = {opencl_transform},
            [OP_READ] = {opencl_read},
            [OP_CREATE_SYNC] = {opencl_create_sync},
            [OP_EXPORT_SYNC] = {opencl_export_sync},
            [OP_IMPORT_SYNC] = {opencl_import_sync},
            [OP_SIGNAL] = {opencl_signal},
            [OP_AWAITED_SIGNAL] = {.answer = opencl_awaited_signal},
            [OP_WAIT] = {opencl_wait},
            [OP_QUERY_SYNC] = {.answer = opencl_query_sync},
        },
};
