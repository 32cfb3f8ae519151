#include "consumers/opencl/steps.h"

#include <stdlib.h>
#include <string.h>

#include "shared/opencl/objects.h"

static struct opencl_reading *begin_reading(const struct step *step)
{
    struct opencl_reading *reading = &opencl_session(step)->reading;
    if (reading->host_size < step->access.size) {
        free(reading->host);
        reading->host = must_alloc(step->access.size);
        reading->host_size = step->access.size;
    }
    reading->route = step->access.route;
    reading->size = step->access.size;
    reading->queue = opencl_queue(step);
    return reading;
}

static cl_mem download_buffer(const struct step *step)
{
    struct opencl_session *session = opencl_session(step);
    return opencl_stage(session, &session->download, session->reading.size);
}

static void read_by_kernel(const struct step *step, cl_mem source)
{
    cl_kernel gather = opencl_session(step)->gather;
    cl_mem download = download_buffer(step);
    cl_ulong first = step->access.offset / 4;
    CL_ARGUMENT(gather, 0, source);
    CL_ARGUMENT(gather, 1, first);
    CL_ARGUMENT(gather, 2, download);
    opencl_launch(opencl_queue(step), gather, step->access.size / 4);
}

void opencl_read(const struct step *step)
{
    struct opencl_reading *reading = begin_reading(step);
    struct opencl_queue *queue = reading->queue;
    cl_mem source = opencl_memory(step);
    size_t offset = step->access.offset;
    switch (reading->route) {
    case BY_COPY:
        CL_ENQUEUE(queue, clEnqueueCopyBuffer, source, download_buffer(step), offset, 0,
                   reading->size);
        break;
    case BY_TRANSFER:
        CL_ENQUEUE(queue, clEnqueueReadBuffer, source, CL_FALSE, offset, reading->size,
                   reading->host);
        break;
    case BY_MAP:
        reading->mapped_object = source;
        reading->mapped = CL_MAKE(clEnqueueMapBuffer, queue->queue, source, CL_FALSE, CL_MAP_READ,
                                  offset, reading->size, OPENCL_CHAIN(queue));
        opencl_enqueued(queue);
        break;
    default:
        read_by_kernel(step, source);
    }
}

/* Clearing the buffer afterwards keeps it from answering for a later read that does nothing. */
static void fetch_download(const struct step *step, struct opencl_reading *reading)
{
    cl_mem download = download_buffer(step);
    const cl_uchar zero = 0;
    CL_ENQUEUE(reading->queue, clEnqueueReadBuffer, download, CL_FALSE, 0, reading->size,
               reading->host);
    CL_ENQUEUE(reading->queue, clEnqueueFillBuffer, download, &zero, sizeof zero, 0, reading->size);
}

void *opencl_collect(const struct step *step)
{
    struct opencl_reading *reading = &opencl_session(step)->reading;
    struct opencl_queue *queue = reading->queue;
    if (!queue)
        return reading->host;

    if (reading->route != BY_TRANSFER && reading->route != BY_MAP)
        fetch_download(step, reading);
    CL_OK(clFinish(queue->queue));
    if (reading->route == BY_MAP) {
        memcpy(reading->host, reading->mapped, reading->size);
        CL_ENQUEUE(queue, clEnqueueUnmapMemObject, reading->mapped_object, reading->mapped);
    }
    reading->queue = NULL;
    return reading->host;
}
