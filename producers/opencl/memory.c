#include "producers/opencl/steps.h"

#include <sys/param.h>

#include "shared/data/image/painting.h"
#include "shared/opencl/image.h"

static void fill_by_kernel(const struct step *step, cl_mem target, uint64_t offset,
                           struct word_mask mask)
{
    const struct access *access = &step->access;
    cl_kernel fill = opencl_session(step)->fill;
    cl_ulong first = offset / 4;
    cl_uint position = access->position / 4;
    CL_ARGUMENT(fill, 1, target);
    CL_ARGUMENT(fill, 2, first);
    CL_ARGUMENT(fill, 3, position);
    CL_ARGUMENT(fill, 4, access->content.current);
    CL_ARGUMENT(fill, 5, mask);
    opencl_launch_groups(step, fill, howmany(access->size, 4));
}

static cl_mem filled_upload(const struct step *step, struct word_mask mask)
{
    struct opencl_session *session = opencl_session(step);
    cl_mem upload = opencl_staging_buffer(session, &session->upload, roundup(step->access.size, 4));
    fill_by_kernel(step, upload, 0, mask);
    return upload;
}

static void write_by_copy(const struct step *step, cl_mem target)
{
    struct opencl_queue *queue = opencl_queue(step);
    cl_mem upload = filled_upload(step, WHOLE_WORDS);
    CL_ENQUEUE(queue, clEnqueueCopyBuffer, upload, target, 0, step->access.offset,
               step->access.size);
}

static void write_by_transfer(const struct step *step, cl_mem target)
{
    const struct access *access = &step->access;
    struct opencl_queue *queue = opencl_queue(step);
    void *data = case_alloc(access->size);
    pattern_fill(access->content.current, data, access->position, access->size);
    CL_ENQUEUE(queue, clEnqueueWriteBuffer, target, CL_TRUE, access->offset, access->size, data);
}

static void write_by_map(const struct step *step, cl_mem target)
{
    const struct access *access = &step->access;
    struct opencl_queue *queue = opencl_queue(step);
    void *data = CL_MAKE(clEnqueueMapBuffer, queue->queue, target, CL_TRUE, CL_MAP_WRITE,
                         access->offset, access->size, OPENCL_CHAIN(queue));
    opencl_enqueued(queue);
    pattern_fill(access->content.current, data, access->position, access->size);
    CL_ENQUEUE(queue, clEnqueueUnmapMemObject, target, data);
}

static void write_by_fill(const struct step *step, cl_mem target)
{
    const struct access *access = &step->access;
    struct opencl_queue *queue = opencl_queue(step);
    cl_uint word = pattern_word(access->content.current, 0);
    CL_ENQUEUE(queue, clEnqueueFillBuffer, target, &word, sizeof word, access->offset,
               access->size);
}

static void write_buffer(const struct step *step, cl_mem target)
{
    switch (step->access.route) {
    case BY_COPY:
        write_by_copy(step, target);
        break;
    case BY_TRANSFER:
        write_by_transfer(step, target);
        break;
    case BY_MAP:
        write_by_map(step, target);
        break;
    case BY_FILL:
        write_by_fill(step, target);
        break;
    default:
        fill_by_kernel(step, target, step->access.offset, WHOLE_WORDS);
    }
}

static void release_buffer(void *buffer)
{
    clReleaseMemObject(buffer);
}

/* The stroke's packed pixels, got without waiting for the queue. */
static cl_mem packed_upload(const struct step *step, const struct image_spec *image)
{
    const struct expectation *content = &step->access.content;
    if (is_plain(content->strokes[0]))
        return filled_upload(step, format_mask(image->format));
    const struct image_spec extent = stroke_extent(image, content->strokes[0]);
    cl_mem upload =
        CL_MAKE(clCreateBuffer, opencl_session(step)->context, CL_MEM_COPY_HOST_PTR,
                packed_size(&extent), stroke_pixels(image, content->current, content->strokes[0]));
    defer(release_buffer, upload);
    return upload;
}

static void write_image(const struct step *step, cl_mem target, const struct image_spec *image)
{
    struct opencl_queue *queue = opencl_queue(step);
    struct pattern pattern = step->access.content.current;
    const struct stroke stroke = step->access.content.strokes[0];
    const struct image_spec extent = stroke_extent(image, stroke);
    struct opencl_box box = opencl_image_box(&extent);
    box.origin[0] = stroke.area.x;
    box.origin[1] = stroke.area.y;
    if (image->format.planar) {
        opencl_copy_planes(step, packed_upload(step, image), true);
    } else if (step->access.route == BY_COPY) {
        cl_mem upload = packed_upload(step, image);
        CL_ENQUEUE(queue, clEnqueueCopyBufferToImage, upload, target, 0, box.origin, box.region);
    } else if (step->access.route == BY_TRANSFER) {
        CL_ENQUEUE(queue, clEnqueueWriteImage, target, CL_TRUE, box.origin, box.region, 0, 0,
                   stroke_pixels(image, pattern, stroke));
    } else if (step->access.route == BY_MAP) {
        struct pitches pitches;
        void *mapped = opencl_map_image(step, box, CL_TRUE, CL_MAP_WRITE, &pitches);
        copy_pixels(&extent, mapped, pitches, stroke_pixels(image, pattern, stroke),
                    packed_pitches(&extent));
        CL_ENQUEUE(queue, clEnqueueUnmapMemObject, target, mapped);
    } else {
        const struct word_mask mask = format_mask(image->format);
        const struct brush brush = brush_of(image, stroke);
        const cl_uint4 area = {{brush.x, brush.y, brush.width, brush.height}};
        cl_kernel writer = opencl_image_kernel(step, true);
        CL_ARGUMENT(writer, IMAGE_ARGUMENTS, pattern);
        CL_ARGUMENT(writer, IMAGE_ARGUMENTS + 1, mask);
        CL_ARGUMENT(writer, IMAGE_ARGUMENTS + 2, area);
        CL_ARGUMENT(writer, IMAGE_ARGUMENTS + 3, brush.tile);
        opencl_launch_groups(step, writer, pixel_count(&extent));
    }
}

void opencl_write(const struct step *step)
{
    const struct opencl_memory *target = opencl_memory(step);
    if (is_image(&target->spec))
        write_image(step, target->object, &target->spec.image);
    else
        write_buffer(step, target->object);
}

void opencl_transform(const struct step *step)
{
    cl_kernel transform = opencl_session(step)->transform;
    cl_ulong first = step->access.offset / 4;
    CL_ARGUMENT(transform, 1, opencl_memory_of(step, 0, BUFFERS)->object);
    CL_ARGUMENT(transform, 2, first);
    CL_ARGUMENT(transform, 3, step->access.transform);
    opencl_launch_groups(step, transform, step->access.size / 4);
}

void opencl_release(const struct step *step)
{
    struct opencl_queue *queue = opencl_queue(step);
    cl_mem objects[STEP_OBJECTS];
    opencl_list_memory(step, objects);
    CL_ENQUEUE(queue, CL_KHR(step, clEnqueueReleaseExternalMemObjectsKHR), step->count, objects);
}

void opencl_upload(const struct step *step, byte_source *produce)
{
    /* Kept, because faulting in fresh pages for each frame would slow the copy unfairly. */
    static char *bytes;
    if (!bytes)
        bytes = must_alloc(LONGEST_ACCESS);
    struct opencl_queue *queue = opencl_queue(step);
    cl_mem target = opencl_memory_of(step, 0, BUFFERS)->object;
    produce(step, bytes);
    CL_ENQUEUE(queue, clEnqueueWriteBuffer, target, CL_TRUE, step->access.offset, step->access.size,
               bytes);
}
