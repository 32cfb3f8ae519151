/* Faults in copying, filling, mapping and migrating shared virtual memory. */
#include "layers/faults/opencl/svm.h"

static cl_int copy(cl_command_queue queue, cl_bool blocking, void *to, const void *from,
                   size_t size, EVENTS_PARAMETERS)
{
    if (size > 4 && size % 4 && INJECT(cl_svm_copy_loses_tail))
        size -= size % 4;
    if (blocking && INJECT(cl_svm_copy_does_not_block))
        blocking = CL_FALSE;
    cl_int status =
        next.clEnqueueSVMMemcpy(queue, blocking, to, from, size, EVENTS_ARGUMENTS(EVENTS_GIVEN));
    if (status == CL_MEM_COPY_OVERLAP && INJECT(cl_svm_copy_accepts_overlap))
        return stand_in(queue, CL_COMMAND_SVM_MEMCPY, EVENTS_GIVEN);
    return status;
}

static cl_int fill(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                   size_t size, EVENTS_PARAMETERS)
{
    const struct allocation *allocation = find_allocation(to);
    if (allocation && size && find_allocation((char *)to + size + pattern_size - 1) == allocation &&
        INJECT(cl_svm_fill_overruns))
        size += pattern_size;
    if (pattern_size == 128 && INJECT(cl_svm_fill_long_pattern))
        pattern_size = 64;
    bool rereads = size && SELECTED(cl_svm_fill_keeps_pattern);
    cl_int status = next.clEnqueueSVMMemFill(queue, to, pattern, pattern_size, size, event_count,
                                             event_list, rereads ? NULL : event_out);
    if (status != CL_SUCCESS || !rereads)
        return MISCODE(cl_svm_fill_code, status, CL_INVALID_VALUE, CL_INVALID_OPERATION);
    mark_reached();
    keep_order(queue);
    next.clEnqueueSVMMemcpy(queue, CL_FALSE, to, pattern, pattern_size, 0, NULL, NULL);
    return stand_in(queue, CL_COMMAND_SVM_MEMFILL, (struct events){.out = event_out});
}

static cl_int map(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer,
                  size_t size, EVENTS_PARAMETERS)
{
    if (pointer && !size && INJECT(cl_svm_map_accepts_empty))
        size = 1;
    if (blocking && INJECT(cl_svm_map_does_not_block))
        blocking = CL_FALSE;
    cl_int status =
        next.clEnqueueSVMMap(queue, blocking, flags, pointer, size, EVENTS_ARGUMENTS(EVENTS_GIVEN));
    struct allocation *allocation = pointer ? find_allocation(pointer) : NULL;
    if (status == CL_SUCCESS && blocking && allocation && SELECTED(cl_svm_unmap_loses_last_byte)) {
        allocation->last_mapped = (char *)pointer + size - 1;
        allocation->unpublished = *allocation->last_mapped;
    }
    return status;
}

static cl_int unmap(cl_command_queue queue, void *pointer, EVENTS_PARAMETERS)
{
    struct allocation *allocation = find_allocation(pointer);
    if (allocation && allocation->last_mapped) {
        if (*allocation->last_mapped != allocation->unpublished && mark_reached())
            *allocation->last_mapped = allocation->unpublished;
        allocation->last_mapped = NULL;
    }
    return next.clEnqueueSVMUnmap(queue, pointer, EVENTS_ARGUMENTS(EVENTS_GIVEN));
}

static void discard(cl_command_queue queue, const void *pointer, size_t size)
{
    const struct allocation *allocation = find_allocation(pointer);
    if (!allocation || !mark_reached())
        return;
    keep_order(queue);
    next.clEnqueueSVMMemFill(queue, size ? (void *)pointer : allocation->start, "", 1,
                             size ? size : allocation->size, 0, NULL, NULL);
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const void **pointers,
                      const size_t *sizes, cl_mem_migration_flags flags, EVENTS_PARAMETERS)
{
    struct events events = EVENTS_GIVEN;
    IGNORE_EVENTS(cl_svm_migrate_ignores_events, events);
    for (cl_uint i = 0; pointers && i < count; i++)
        if (is_inside_allocation(pointers[i]) && INJECT(cl_svm_migrate_rejects_interior))
            return CL_INVALID_VALUE;
    cl_int status =
        next.clEnqueueSVMMigrateMem(queue, count, pointers, sizes, flags, EVENTS_ARGUMENTS(events));
    if (status == CL_INVALID_VALUE && count && pointers && sizes &&
        INJECT(cl_svm_migrate_accepts_bad_range))
        return stand_in(queue, CL_COMMAND_SVM_MIGRATE_MEM, events);
    if (status != CL_SUCCESS || !pointers || !count)
        return status;
    if (flags == CL_MIGRATE_MEM_OBJECT_HOST && SELECTED(cl_svm_migrate_to_host_discards))
        discard(queue, pointers[count - 1], sizes ? sizes[count - 1] : 0);
    if (event_out && INJECT(cl_svm_migrate_event_type))
        disguise_event(event_out, CL_COMMAND_MIGRATE_MEM_OBJECTS);
    return CL_SUCCESS;
}

void install_svm_commands(cl_icd_dispatch *table)
{
    table->clEnqueueSVMMemcpy = copy;
    table->clEnqueueSVMMemFill = fill;
    table->clEnqueueSVMMap = map;
    table->clEnqueueSVMUnmap = unmap;
    table->clEnqueueSVMMigrateMem = migrate;
}
