#include "producers/opencl/steps.h"

#include "shared/opencl/objects.h"

static void fill_by_kernel(const struct step *step, cl_mem target, uint64_t offset)
{
    const struct access *access = &step->access;
    cl_kernel fill = opencl_session(step)->fill;
    cl_ulong first = offset / 4;
    cl_uint position = access->position / 4;
    CL_ARGUMENT(fill, 0, target);
    CL_ARGUMENT(fill, 1, first);
    CL_ARGUMENT(fill, 2, position);
    CL_ARGUMENT(fill, 3, access->content.current);
    opencl_launch(opencl_queue(step), fill, (access->size + 3) / 4);
}

static void write_by_copy(const struct step *step, cl_mem target)
{
    const struct access *access = &step->access;
    struct opencl_session *session = opencl_session(step);
    struct opencl_queue *queue = opencl_queue(step);
    cl_mem upload = opencl_stage(session, &session->upload, access->size + 3);
    fill_by_kernel(step, upload, 0);
    CL_ENQUEUE(queue, clEnqueueCopyBuffer, upload, target, 0, access->offset, access->size);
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

void opencl_write(const struct step *step)
{
    cl_mem target = opencl_memory(step);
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
    default:
        fill_by_kernel(step, target, step->access.offset);
    }
}

void opencl_transform(const struct step *step)
{
    cl_kernel transform = opencl_session(step)->transform;
    cl_mem target = opencl_memory(step);
    cl_ulong first = step->access.offset / 4;
    CL_ARGUMENT(transform, 0, target);
    CL_ARGUMENT(transform, 1, first);
    CL_ARGUMENT(transform, 2, step->access.transform);
    opencl_launch(opencl_queue(step), transform, step->access.size / 4);
}

void opencl_release(const struct step *step)
{
    struct opencl_queue *queue = opencl_queue(step);
    cl_mem objects[STEP_OBJECTS];
    opencl_list_memory(step, objects);
    CL_ENQUEUE(queue, CL_KHR(step, clEnqueueReleaseExternalMemObjectsKHR), step->count, objects);
}
