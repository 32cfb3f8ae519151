/* Faults from treating an SVM command as a cheaper one: a marker, a read, or nothing at all. */
#include "layers/faults/opencl/svm.h"

struct mapping {
    struct record record;
    bool had_events;
    void *saved; /* What the range held, if the unmap will not publish it. */
    size_t size;
};

static struct records mappings;
static cl_icd_dispatch inner;

static bool has_fine_grain(cl_command_queue queue)
{
    cl_device_id device;
    cl_device_svm_capabilities levels = 0;
    if (queue && next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(device), &device,
                                            NULL) == CL_SUCCESS)
        next.clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof(levels), &levels, NULL);
    return levels & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
}

static cl_int map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                  size_t size, EVENTS_PARAMETERS)
{
    struct events events = EVENTS_GIVEN;
    if (event_out && SELECTED(cl_svm_map_gives_no_event) && has_fine_grain(queue) && mark_reached())
        events.out = NULL;
    const struct allocation *allocation = find_allocation(pointer);
    void *saved = NULL;
    if (allocation && !(allocation->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) && size &&
        find_allocation((char *)pointer + size - 1) == allocation &&
        flags == (CL_MAP_READ | CL_MAP_WRITE) && INJECT(cl_svm_read_write_map_is_read)) {
        saved = allocated(next.clSVMAlloc(allocation->context, CL_MEM_READ_WRITE, size, 0));
        next.clEnqueueSVMMemcpy(queue, CL_FALSE, saved, pointer, size, event_count, event_list,
                                NULL);
        keep_order(queue);
    }
    cl_int status =
        inner.clEnqueueSVMMap(queue, blocking, flags, pointer, size, EVENTS_ARGUMENTS(events));
    if (status == CL_SUCCESS) {
        struct mapping made = {.had_events = event_count || event_out, saved, size};
        record_add_copy(&mappings, pointer, &made, sizeof(made));
    }
    return status;
}

static cl_int unmap(cl_command_queue queue, void *pointer, EVENTS_PARAMETERS)
{
    struct mapping *mapping = record_release(&mappings, pointer);
    struct mapping was = mapping ? *mapping : (struct mapping){.had_events = true};
    free(mapping);
    cl_int status = inner.clEnqueueSVMUnmap(queue, pointer, event_count, event_list,
                                            was.saved ? NULL : event_out);
    if (status != CL_SUCCESS)
        return status;
    if (!was.had_events && (event_count || event_out) && SELECTED(cl_svm_unmap_unpaired) &&
        has_fine_grain(queue) && mark_reached())
        crash();
    if (!was.saved)
        return CL_SUCCESS;
    keep_order(queue);
    next.clEnqueueSVMMemcpy(queue, CL_FALSE, pointer, was.saved, was.size, 0, NULL, NULL);
    keep_order(queue);
    next.clEnqueueSVMFree(queue, 1, &was.saved, NULL, NULL, 0, NULL, NULL);
    return stand_in(queue, CL_COMMAND_SVM_UNMAP, (struct events){.out = event_out});
}

static cl_int touch_event(cl_int status, const cl_event *event)
{
    if (status != CL_SUCCESS && event && INJECT(cl_svm_refusal_touches_event))
        crash();
    return status;
}

static cl_int copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
                   size_t size, EVENTS_PARAMETERS)
{
    if (to && from && size && SELECTED(cl_svm_copy_needs_svm) && !find_allocation(to) &&
        !find_allocation(from) && mark_reached())
        return stand_in(queue, CL_COMMAND_SVM_MEMCPY, EVENTS_GIVEN);
    if (to && from && !size && event_out && INJECT(cl_svm_empty_copy_event_type))
        return next.clEnqueueMarkerWithWaitList(queue, EVENTS_ARGUMENTS(EVENTS_GIVEN));
    return touch_event(
        inner.clEnqueueSVMMemcpy(queue, blocking, to, from, size, EVENTS_ARGUMENTS(EVENTS_GIVEN)),
        event_out);
}

static cl_int fill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                   size_t size, EVENTS_PARAMETERS)
{
    return touch_event(inner.clEnqueueSVMMemFill(queue, to, pattern, pattern_size, size,
                                                 EVENTS_ARGUMENTS(EVENTS_GIVEN)),
                       event_out);
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t capacity, void *value,
                             size_t *size_ret)
{
    cl_int status = inner.clGetEventInfo(event, name, capacity, value, size_ret);
    cl_command_type *type = value;
    if (status == CL_SUCCESS && type && name == CL_EVENT_COMMAND_TYPE &&
        *type == CL_COMMAND_SVM_FREE && is_pending(event) && INJECT(cl_svm_pending_free_event_type))
        *type = CL_COMMAND_MARKER;
    return status;
}

void install_svm_shortcuts(cl_icd_dispatch *table)
{
    inner = *table;
    table->clEnqueueSVMMap = map;
    table->clEnqueueSVMUnmap = unmap;
    table->clEnqueueSVMMemcpy = copy;
    table->clEnqueueSVMMemFill = fill;
    table->clGetEventInfo = get_event_info;
}
