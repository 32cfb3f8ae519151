/* Faults in allocating and freeing shared virtual memory. */
#include "layers/faults/opencl/svm.h"

#include <stdint.h>

typedef void(CL_CALLBACK *free_callback)(cl_command_queue queue, cl_uint count, void *pointers[],
                                         void *data);

enum {
    MISALIGNMENT = 64
};

static struct records allocations;

static bool holds(const void *record, const void *pointer)
{
    const struct allocation *allocation = record;
    return (uintptr_t)pointer - (uintptr_t)allocation->start < allocation->size;
}

struct allocation *find_allocation(const void *pointer)
{
    return record_search(&allocations, holds, pointer);
}

bool is_inside_allocation(const void *pointer)
{
    const struct allocation *allocation = find_allocation(pointer);
    return allocation && allocation->start != pointer;
}

void *blank_allocation(cl_command_queue queue, const void *pointer)
{
    const struct allocation *a = find_allocation(pointer);
    if (!a)
        return NULL;
    void *saved = allocated(next.clSVMAlloc(a->context, CL_MEM_READ_WRITE, a->size, 0));
    next.clEnqueueSVMMemcpy(queue, CL_FALSE, saved, a->start, a->size, 0, NULL, NULL);
    next.clEnqueueSVMMemFill(queue, a->start, "", 1, a->size, 0, NULL, NULL);
    return saved;
}

void restore_allocation(cl_command_queue queue, const void *pointer, void *saved)
{
    const struct allocation *a = find_allocation(pointer);
    next.clEnqueueSVMMemcpy(queue, CL_FALSE, a->start, saved, a->size, 0, NULL, NULL);
    next.clEnqueueSVMFree(queue, 1, &saved, NULL, NULL, 0, NULL, NULL);
}

static void *allocate(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    if (alignment & (alignment - 1) && INJECT(cl_svm_accepts_bad_alignment))
        alignment = 0;
    size_t shift = !alignment && size && size < UINT32_MAX && SELECTED(cl_svm_default_misaligned)
                       ? MISALIGNMENT
                       : 0;
    char *real = next.clSVMAlloc(context, flags, size + shift, alignment);
    if (!real)
        return NULL;
    if (shift)
        mark_reached();
    struct allocation *allocation = record_add(&allocations, real + shift, sizeof(*allocation));
    allocation->context = context;
    allocation->flags = flags;
    allocation->real = real;
    allocation->start = real + shift;
    allocation->size = size;
    return allocation->start;
}

static void free_now(cl_context context, void *pointer)
{
    if (!pointer && INJECT(cl_svm_free_null_crashes))
        crash();
    struct allocation *allocation = record_release(&allocations, pointer);
    next.clSVMFree(context, allocation ? allocation->real : pointer);
    free(allocation);
}

struct pending_free {
    cl_context context;
    void **callers_array;
    free_callback callback;
    void *data;
};

static void CL_CALLBACK finish_free(cl_command_queue queue, cl_uint count, void *pointers[],
                                    void *data)
{
    struct pending_free *pending = data;
    if (INJECT(cl_svm_free_keeps_array))
        pointers = pending->callers_array;
    if (pending->callback)
        pending->callback(queue,
                          count > 1 && INJECT(cl_svm_free_callback_short) ? count - 1 : count,
                          pointers, pending->data);
    for (cl_uint i = 0; !pending->callback && i < count; i++)
        free_now(pending->context, pointers[i]);
    free(pending);
}

static cl_int enqueue_free(cl_command_queue queue, cl_uint count, void *pointers[],
                           free_callback callback, void *data, EVENTS_PARAMETERS)
{
    struct events events = EVENTS_GIVEN;
    IGNORE_EVENTS(cl_svm_free_ignores_events, events);
    if (!SELECTED(cl_svm_free_keeps_array) && !SELECTED(cl_svm_free_callback_short) &&
        !SELECTED(cl_svm_default_misaligned)) {
        cl_int status =
            next.clEnqueueSVMFree(queue, count, pointers, callback, data, EVENTS_ARGUMENTS(events));
        for (cl_uint i = 0; status == CL_SUCCESS && !callback && pointers && i < count; i++)
            free(record_release(&allocations, pointers[i]));
        return status;
    }
    struct pending_free *pending = allocated(malloc(sizeof(*pending)));
    *pending = (struct pending_free){NULL, pointers, callback, data};
    next.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &pending->context,
                               NULL);
    cl_int status = next.clEnqueueSVMFree(queue, count, pointers, finish_free, pending,
                                          EVENTS_ARGUMENTS(events));
    if (status != CL_SUCCESS)
        free(pending);
    return status;
}

void install_svm(cl_icd_dispatch *table)
{
    table->clSVMAlloc = allocate;
    table->clSVMFree = free_now;
    table->clEnqueueSVMFree = enqueue_free;
}
