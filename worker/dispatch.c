#include "worker/dispatch.h"

#include "consumers/opencl/steps.h"
#include "consumers/vulkan/steps.h"
#include "producers/opencl/steps.h"
#include "producers/vulkan/steps.h"
#include "shared/opencl/image.h"
#include "shared/vulkan/image.h"
#include "shared/vulkan/recording.h"
#include "shared/vulkan/sync.h"
#include "worker/bench.h"
#include "worker/compare.h"
#include "worker/descriptor_numbers.h"
#include "worker/handles.h"
#include "worker/identity.h"

typedef void handler(const struct step *);

static void destroy_objects(const struct step *step)
{
    for (uint32_t i = 0; i < step->count; i++)
        object_destroy(step, step->objects[i]);
}

/* Vulkan's one queue is ordered by the barrier after each command. */
static void already_ordered(const struct step *step)
{
    (void)step;
}

static handler *const handlers[OP_COUNT][API_COUNT] = {
    [OP_OPEN] = {opencl_open, vulkan_open},
    [OP_FINISH] = {opencl_finish, vulkan_finish},
    [OP_FINISH_QUEUE] = {opencl_finish_queue, vulkan_finish},
    [OP_IDENTIFY] = {opencl_identify, vulkan_identify},
    [OP_FOLLOW] = {opencl_follow, already_ordered},
    [OP_DESTROY] = {destroy_objects, destroy_objects},

    [OP_STALL] = {opencl_stall, vulkan_stall},
    [OP_POLL_STALL] = {opencl_poll_stall, vulkan_poll_stall},
    [OP_AWAIT_STALL] = {opencl_await_stall, vulkan_await_stall},

    [OP_RECEIVE] = {receive_handle, receive_handle},
    [OP_DUPLICATE] = {hold_duplicate, hold_duplicate},
    [OP_MAKE_HANDLE] = {make_handle, make_handle},
    [OP_POLL_HANDLE] = {poll_handle, poll_handle},
    [OP_HANDLE_FLAGS] = {report_handle_flags, report_handle_flags},
    [OP_HANDLE_NUMBER] = {report_handle_number, report_handle_number},
    [OP_HANDLE_FILE] = {report_handle_file, report_handle_file},
    [OP_HANDLE_SIZE] = {report_handle_size, report_handle_size},
    [OP_RENUMBER] = {renumber_handle, renumber_handle},
    [OP_PLANT_FILE] = {plant_file, plant_file},
    [OP_COUNT_FDS] = {count_descriptors, count_descriptors},

    [OP_QUERY_IMAGE] = {opencl_query_image, vulkan_query_image},
    [OP_QUERY_TYPES] = {NULL, vulkan_query_types},
    [OP_HEAP_USAGE] = {NULL, vulkan_heap_usage},
    [OP_CREATE_PRIVATE] = {opencl_create_private, vulkan_create_private},
    [OP_CREATE_MEMORY] = {NULL, vulkan_create_memory},
    [OP_CREATE_PART] = {opencl_create_part, vulkan_create_part},
    [OP_EXPORT_MEMORY] = {NULL, vulkan_export_memory},
    [OP_IMPORT_MEMORY] = {opencl_import_memory, vulkan_import_memory},
    [OP_ACQUIRE] = {opencl_acquire, vulkan_acquire},
    [OP_RELEASE] = {opencl_release, vulkan_release},
    [OP_WRITE] = {opencl_write, vulkan_write},
    [OP_TRANSFORM] = {opencl_transform, vulkan_transform},
    [OP_READ] = {opencl_read, vulkan_read},
    [OP_CHECK] = {opencl_compare, vulkan_compare},

    [OP_CREATE_SYNC] = {opencl_create_sync, vulkan_create_sync},
    [OP_EXPORT_SYNC] = {opencl_export_sync, vulkan_export_sync},
    [OP_IMPORT_SYNC] = {opencl_import_sync, vulkan_import_sync},
    [OP_SIGNAL] = {opencl_signal, vulkan_signal},
    [OP_AWAITED_SIGNAL] = {opencl_awaited_signal, NULL},
    [OP_WAIT] = {opencl_wait, vulkan_wait},
    [OP_HOST_SIGNAL] = {NULL, vulkan_host_signal},
    [OP_HOST_WAIT] = {NULL, vulkan_host_wait},
    [OP_QUERY_SYNC] = {opencl_query_sync, vulkan_query_sync},
    [OP_RESET_FENCE] = {NULL, vulkan_reset_fence},

    [OP_LAP] = {report_lap, report_lap},
    [OP_MAKE_STREAM] = {make_stream, make_stream},
    [OP_SEND_DATA] = {opencl_send_data, vulkan_send_data},
    [OP_RECEIVE_DATA] = {opencl_receive_data, vulkan_receive_data},
};

static handler *const flush[API_COUNT] = {opencl_flush, vulkan_flush};

static void reset(enum api api)
{
    for (uint32_t context = 0; context < CONTEXT_COUNT; context++)
        handlers[OP_FINISH][api](&(struct step){.context = context});
    destroy_all_objects();
    empty_mailbox();
}

static void serve_step(const struct batch *batch, const struct step *step)
{
    if (step->op >= OP_COUNT || step->context >= CONTEXT_COUNT || step->queue >= QUEUE_COUNT ||
        step->count > STEP_OBJECTS)
        suite_error("received a malformed step");

    if (step->op == OP_RESET)
        reset(batch->api);
    else if (step->op == OP_SEND)
        send_handle(step, batch->mailbox);
    else if (handlers[step->op][batch->api])
        handlers[step->op][batch->api](step);
    else
        suite_error("the script asked %s to %s", api_titles[batch->api], op_name(step->op));
}

void serve_batch(void *batch)
{
    const struct batch *work = batch;
    for (size_t i = 0; i < work->count; i++) {
        const struct step *step = &work->steps[i];
        this_worker.trail->step = i;
        note_call("");
        serve_step(work, step);
        if (i + 1 == work->count || step[1].context != step->context)
            flush[work->api](step);
    }
}
