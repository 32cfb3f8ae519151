/* Faults in acquiring and releasing imported memory, and so in what is shared. */
#include "layers/faults/opencl/imports.h"

enum {
    DISPLACEMENT = 64,
    PAGE = 4096,
    LARGE = 4 << 20,
};

bool needs_private_object(const struct import *import)
{
    switch (selected_fault()) {
    case FAULT_ID_cl_import_shares_nothing:
    case FAULT_ID_cl_import_is_snapshot:
    case FAULT_ID_cl_import_stale_sometimes:
    case FAULT_ID_cl_acquire_first_only:
    case FAULT_ID_cl_acquire_long_list_cut:
    case FAULT_ID_cl_release_publishes_nothing:
    case FAULT_ID_cl_release_publishes_once:
    case FAULT_ID_cl_release_first_only:
        return true;
    case FAULT_ID_cl_import_twice_is_private:
        return import->is_duplicate;
    case FAULT_ID_cl_import_displaced:
    case FAULT_ID_cl_release_loses_last_word:
        return import->size > DISPLACEMENT;
    case FAULT_ID_cl_import_loses_partial_page:
        return import->size > PAGE && import->size % PAGE;
    case FAULT_ID_cl_import_large_truncated:
        return import->size > LARGE;
    case FAULT_ID_cl_image_loses_last_column:
        return import->region[0] > 1 && import->region[0] % 2;
    case FAULT_ID_cl_image_release_displaced:
        return import->region[0] > 1;
    case FAULT_ID_cl_image_first_slice_only:
        return import->region[import->slice_axis] > 1;
    default:
        return false;
    }
}

static bool is_private(const struct import *import)
{
    return import && import->real != record_pointer(&import->record);
}

static bool any_is_private(cl_uint count, const cl_mem *objects)
{
    for (cl_uint i = 0; objects && i < count; i++)
        if (is_private(find_import(objects[i])))
            return true;
    return false;
}

static size_t shared_size(size_t size)
{
    if (INJECT(cl_import_loses_partial_page))
        return size - size % PAGE;
    return INJECT(cl_import_large_truncated) ? LARGE : size;
}

static void copy_image(cl_command_queue queue, const struct import *import, cl_mem from, cl_mem to)
{
    const size_t origin[3] = {0};
    size_t region[3] = {import->region[0], import->region[1], import->region[2]};
    if (INJECT(cl_image_loses_last_column))
        region[0]--;
    if (INJECT(cl_image_first_slice_only))
        region[import->slice_axis] = 1;
    size_t shift = to == import->real && INJECT(cl_image_release_displaced);
    region[0] -= shift;
    next.clEnqueueCopyImage(queue, from, to, (size_t[3]){shift}, origin, region, 0, NULL, NULL);
}

static bool is_cut_off(const struct import *import)
{
    return !is_private(import) || INJECT(cl_import_shares_nothing) ||
           INJECT(cl_import_twice_is_private);
}

static void copy_in(cl_command_queue queue, struct import *import, cl_uint position)
{
    bool again = import->acquires++ > 0;
    if (is_cut_off(import) || (again && INJECT(cl_import_is_snapshot)) ||
        INJECT_EVERY(SOMETIMES, cl_import_stale_sometimes) ||
        (position > 0 && INJECT(cl_acquire_first_only)) ||
        (position >= LONG_LIST && INJECT(cl_acquire_long_list_cut)))
        return;
    cl_mem own = record_pointer(&import->record);
    if (!import->size) {
        copy_image(queue, import, import->real, own);
        return;
    }
    size_t shift = INJECT(cl_import_displaced) ? DISPLACEMENT : 0;
    next.clEnqueueCopyBuffer(queue, import->real, own, shift, 0, shared_size(import->size) - shift,
                             0, NULL, NULL);
}

static void copy_out(cl_command_queue queue, struct import *import, cl_uint position)
{
    bool again = import->releases++ > 0;
    if (is_cut_off(import) || INJECT(cl_release_publishes_nothing) ||
        (again && INJECT(cl_release_publishes_once)) ||
        (position > 0 && INJECT(cl_release_first_only)))
        return;
    cl_mem own = record_pointer(&import->record);
    if (!import->size) {
        copy_image(queue, import, own, import->real);
        return;
    }
    size_t lost = INJECT(cl_release_loses_last_word) ? 4 : 0;
    next.clEnqueueCopyBuffer(queue, own, import->real, 0, 0, shared_size(import->size) - lost, 0,
                             NULL, NULL);
}

static void for_each_import(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                            void (*visit)(cl_command_queue, struct import *, cl_uint))
{
    for (cl_uint i = 0; objects && i < count; i++) {
        struct import *import = find_import(objects[i]);
        if (import)
            visit(queue, import, i);
    }
}

/* Acquires or releases the real imports behind `objects`. */
static cl_int transfer(clEnqueueAcquireExternalMemObjectsKHR_fn enqueue, cl_command_type type,
                       cl_command_queue queue, cl_uint count, const cl_mem *objects,
                       struct events events)
{
    slow_down();
    cl_mem *real = objects ? allocated(calloc(count + 1, sizeof(*real))) : NULL;
    bool has_null = false;
    for (cl_uint i = 0; real && i < count; i++) {
        has_null |= !objects[i];
        const struct import *import = find_import(objects[i]);
        real[i] = import ? import->real : objects[i];
    }
    cl_int status = enqueue(queue, count, real, EVENTS_ARGUMENTS(events));
    free(real);
    if (status == CL_INVALID_MEM_OBJECT && !has_null && INJECT(cl_acquire_accepts_plain_memory))
        return stand_in(queue, type, events);
    return status;
}

cl_int acquire_memory(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                      EVENTS_PARAMETERS)
{
    const cl_command_type type = CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR;
    struct events events = EVENTS_GIVEN;
    if (count)
        IGNORE_EVENTS(cl_acquire_ignores_events, events);
    else
        IGNORE_EVENTS(cl_acquire_empty_ignores_events, events);
    bool copies = any_is_private(count, objects);
    if (copies)
        events.out = NULL;
    cl_int status = transfer(next_khr.clEnqueueAcquireExternalMemObjectsKHR, type, queue, count,
                             objects, events);
    if (status != CL_SUCCESS)
        return status;
    if (copies)
        keep_order(queue);
    for_each_import(queue, count, objects, copy_in);
    return copies ? stand_in(queue, type, (struct events){.out = event_out}) : status;
}

static void watch_release(cl_command_queue queue, struct import *import, cl_uint position)
{
    (void)position;
    if (import->latest_release)
        next.clReleaseEvent(import->latest_release);
    next.clEnqueueMarkerWithWaitList(queue, 0, NULL, &import->latest_release);
}

cl_int release_memory(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                      EVENTS_PARAMETERS)
{
    struct events events = EVENTS_GIVEN;
    IGNORE_EVENTS(cl_release_ignores_events, events);
    if (any_is_private(count, objects) &&
        next.clEnqueueBarrierWithWaitList(queue, events.count, events.list, NULL) == CL_SUCCESS) {
        for_each_import(queue, count, objects, copy_out);
        keep_order(queue);
    }
    cl_int status =
        transfer(next_khr.clEnqueueReleaseExternalMemObjectsKHR,
                 CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR, queue, count, objects, events);
    if (status == CL_SUCCESS && SELECTED(cl_import_freed_in_use))
        for_each_import(queue, count, objects, watch_release);
    if (status == CL_SUCCESS && event_out && INJECT(cl_release_event_type))
        disguise_event(event_out, CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR);
    return status;
}
