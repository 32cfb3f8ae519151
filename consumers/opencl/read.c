#include "consumers/opencl/steps.h"

#include <stdlib.h>
#include <string.h>

#include "shared/opencl/image.h"
#include "shared/trace/notes.h"

static struct opencl_reading *begin_reading(const struct step *step)
{
    struct opencl_reading *reading = &opencl_session(step)->reading;
    reading->source = opencl_memory(step);
    reading->size = readout_size(&reading->source->spec, &step->access);
    if (reading->host_size < reading->size) {
        free(reading->host);
        reading->host = must_alloc(reading->size);
        reading->host_size = reading->size;
        NOTE(allocated, reading->host, reading->size);
    }
    reading->route = step->access.route;
    reading->queue = opencl_queue(step);
    return reading;
}

static cl_mem download_buffer(const struct step *step)
{
    struct opencl_session *session = opencl_session(step);
    return opencl_staging_buffer(session, &session->download, session->reading.size);
}

static void read_by_kernel(const struct step *step, cl_mem source)
{
    cl_kernel gather = opencl_session(step)->gather;
    cl_mem download = download_buffer(step);
    cl_ulong first = step->access.offset / 4;
    CL_ARGUMENT(gather, 1, source);
    CL_ARGUMENT(gather, 2, first);
    CL_ARGUMENT(gather, 3, download);
    opencl_launch_groups(step, gather, step->access.size / 4);
}

static void read_buffer(const struct step *step, struct opencl_reading *reading)
{
    struct opencl_queue *queue = reading->queue;
    cl_mem source = reading->source->object;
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
        reading->mapped = CL_MAKE(clEnqueueMapBuffer, queue->queue, source, CL_FALSE, CL_MAP_READ,
                                  offset, reading->size, OPENCL_CHAIN(queue));
        opencl_enqueued(queue);
        break;
    default:
        read_by_kernel(step, source);
    }
}

static void read_texels(const struct step *step, const struct image_spec *image)
{
    cl_kernel reader = opencl_image_kernel(step, false);
    cl_uint sampled = step->access.route == BY_SAMPLER;
    cl_mem download = download_buffer(step);
    CL_ARGUMENT(reader, IMAGE_ARGUMENTS, sampled);
    CL_ARGUMENT(reader, IMAGE_ARGUMENTS + 1, download);
    opencl_launch_groups(step, reader, pixel_count(image));
}

static void read_image(const struct step *step, struct opencl_reading *reading)
{
    const struct image_spec *image = &reading->source->spec.image;
    cl_mem source = reading->source->object;
    struct opencl_box box = opencl_image_box(image);
    if (image->format.planar) {
        opencl_copy_planes(step, download_buffer(step), false);
        return;
    }
    switch (reading->route) {
    case BY_COPY:
        CL_ENQUEUE(reading->queue, clEnqueueCopyImageToBuffer, source, download_buffer(step),
                   box.origin, box.region, 0);
        break;
    case BY_TRANSFER:
        CL_ENQUEUE(reading->queue, clEnqueueReadImage, source, CL_FALSE, box.origin, box.region, 0,
                   0, reading->host);
        break;
    case BY_MAP:
        reading->mapped =
            opencl_map_image(step, box, CL_FALSE, CL_MAP_READ, &reading->mapped_pitches);
        break;
    default:
        read_texels(step, image);
    }
}

void opencl_read(const struct step *step)
{
    struct opencl_reading *reading = begin_reading(step);
    (is_image(&reading->source->spec) ? read_image : read_buffer)(step, reading);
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

static void fetch_mapping(struct opencl_reading *reading)
{
    const struct memory_spec *spec = &reading->source->spec;
    if (is_image(spec))
        copy_pixels(&spec->image, reading->host, packed_pitches(&spec->image), reading->mapped,
                    reading->mapped_pitches);
    else
        noted_copy(reading->host, reading->mapped, reading->size);
    CL_ENQUEUE(reading->queue, clEnqueueUnmapMemObject, reading->source->object, reading->mapped);
}

struct readout opencl_collect(const struct step *step)
{
    struct opencl_reading *reading = &opencl_session(step)->reading;
    if (!reading->queue)
        return (struct readout){reading->host, reading->size};

    if (reading->route != BY_TRANSFER && reading->route != BY_MAP)
        fetch_download(step, reading);
    CL_OK(clFinish(reading->queue->queue));
    if (reading->route == BY_MAP)
        fetch_mapping(reading);
    reading->queue = NULL;
    return (struct readout){reading->host, reading->size};
}
