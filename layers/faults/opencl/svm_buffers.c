/* Faults in buffers whose storage is shared virtual memory. */
#include <string.h>

#include "layers/faults/opencl/svm.h"

struct buffer {
    struct record record;
    void *svm; /* NULL if it has storage of its own. */
};

static struct records buffers;
static cl_icd_dispatch inner;

bool is_plain_buffer(cl_mem handle)
{
    return record_find(&buffers, handle);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *error_ret)
{
    const struct allocation *under = flags & CL_MEM_USE_HOST_PTR ? find_allocation(host) : NULL;
    size_t room = under ? (size_t)(under->start + under->size - (char *)host) : 0;
    if (under && size > room && reports_3_1(context) && INJECT(cl_svm_buffer_may_overrun))
        size = room;
    if (under && size <= room && INJECT(cl_svm_buffer_is_copy))
        flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    cl_mem handle = inner.clCreateBuffer(context, flags, size, host, error_ret);
    if (handle) {
        struct buffer *buffer = record_add(&buffers, handle, sizeof(*buffer));
        buffer->svm = under ? host : NULL;
    }
    return handle;
}

static cl_int retain_buffer(cl_mem handle)
{
    record_retain(&buffers, handle);
    return inner.clRetainMemObject(handle);
}

/* Freed memory often keeps its contents, so the allocation is zeroed instead. */
static void discard(const struct allocation *allocation)
{
    cl_device_id device = first_device(allocation->context);
    cl_command_queue queue =
        allocated(next.clCreateCommandQueue(allocation->context, device, 0, NULL));
    next.clEnqueueSVMMemFill(queue, allocation->start, "", 1, allocation->size, 0, NULL, NULL);
    next.clFinish(queue);
    next.clReleaseCommandQueue(queue);
}

static cl_int release_buffer(cl_mem handle)
{
    struct buffer *buffer = record_release(&buffers, handle);
    const struct allocation *under = buffer && buffer->svm ? find_allocation(buffer->svm) : NULL;
    free(buffer);
    cl_int status = inner.clReleaseMemObject(handle);
    if (under && INJECT(cl_svm_freed_with_buffer))
        discard(under);
    return status;
}

void install_svm_buffers(cl_icd_dispatch *table)
{
    inner = *table;
    table->clCreateBuffer = create_buffer;
    table->clRetainMemObject = retain_buffer;
    table->clReleaseMemObject = release_buffer;
}
