#include "shared/opencl/session.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    GROUP_SIZE = 64
};

static struct opencl_session sessions[CONTEXT_COUNT];

static void open_session(struct opencl_session *session)
{
    if (!opencl_find_device(this_worker.device_index, &session->device))
        fail_case("no longer finds OpenCL device %u", this_worker.device_index);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)session->device.platform, 0};
    session->context = CL_MAKE(clCreateContext, properties, 1, &session->device.id, NULL, NULL);
    session->program = opencl_build(session->context, "interop/buffer.cl", NULL);
    session->fill = CL_MAKE(clCreateKernel, session->program, "fill");
    session->transform = CL_MAKE(clCreateKernel, session->program, "transform");
    session->gather = CL_MAKE(clCreateKernel, session->program, "gather");
    session->spin = CL_MAKE(clCreateKernel, session->program, "spin");
    const size_t *largest_group =
        opencl_device_info(session->device.id, CL_DEVICE_MAX_WORK_GROUP_SIZE, NULL);
    session->group_size = MIN(*largest_group, GROUP_SIZE);
    session->stall_state = CL_MAKE(clCreateBuffer, session->context, CL_MEM_COPY_HOST_PTR,
                                   sizeof(cl_uint), &(cl_uint){1});
}

struct opencl_session *opencl_session(const struct step *step)
{
    struct opencl_session *session = &sessions[step->context];
    if (!session->stall_state)
        open_session(session);
    return session;
}

static struct opencl_queue *queue_of(struct opencl_session *session, enum queue which)
{
    struct opencl_queue *queue = &session->queues[which];
    if (!queue->queue) {
        queue->out_of_order = which == QUEUE_OUT_OF_ORDER;
        queue->queue = CL_MAKE(clCreateCommandQueue, session->context, session->device.id,
                               queue->out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    }
    return queue;
}

struct opencl_queue *opencl_queue(const struct step *step)
{
    return queue_of(opencl_session(step), step->queue);
}

static void forget_predecessors(struct opencl_queue *queue)
{
    while (queue->before_count > 0)
        CL_OK(clReleaseEvent(queue->before[--queue->before_count]));
}

void opencl_enqueued(struct opencl_queue *queue)
{
    forget_predecessors(queue);
    if (queue->out_of_order) {
        if (!queue->latest)
            fail_case("an enqueue call succeeded without returning the event asked for");
        queue->before[queue->before_count++] = queue->latest;
        queue->latest = NULL;
    }
    queue->unflushed = true;
}

void opencl_launch(struct opencl_queue *queue, cl_kernel kernel, size_t items)
{
    CL_ENQUEUE(queue, clEnqueueNDRangeKernel, kernel, 1, NULL, &items, NULL);
}

void opencl_launch_groups(const struct step *step, cl_kernel kernel, cl_uint items)
{
    struct opencl_queue *queue = opencl_queue(step);
    size_t group = opencl_session(step)->group_size;
    size_t all = roundup(items, group);
    CL_ARGUMENT(kernel, 0, items);
    CL_ENQUEUE(queue, clEnqueueNDRangeKernel, kernel, 1, NULL, &all, &group);
}

void *opencl_present(void *function, const char *name)
{
    if (!function)
        fail_case("advertises the extension that has %s, but the platform lacks the function",
                  name);
    return function;
}

cl_mem opencl_staging_buffer(struct opencl_session *session, struct opencl_staging *staging,
                             size_t size)
{
    if (staging->size < size) {
        if (staging->buffer)
            CL_OK(clReleaseMemObject(staging->buffer));
        staging->buffer = CL_MAKE(clCreateBuffer, session->context, CL_MEM_READ_WRITE, size, NULL);
        staging->size = size;
    }
    return staging->buffer;
}

void opencl_flush(const struct step *step)
{
    struct opencl_queue *queues = sessions[step->context].queues;
    for (struct opencl_queue *queue = queues; queue < queues + QUEUE_COUNT; queue++) {
        if (queue->unflushed)
            CL_OK(clFlush(queue->queue));
        queue->unflushed = false;
    }
}

void opencl_open(const struct step *step)
{
    opencl_queue(step);
}

struct answer opencl_identify(const struct step *step)
{
    cl_device_id device = opencl_session(step)->device.id;
    if (!opencl_has_extension(device, "cl_khr_device_uuid"))
        skip_case("the OpenCL device does not advertise cl_khr_device_uuid");
    struct device_identity identity = {.has_pci =
                                           opencl_has_extension(device, "cl_khr_pci_bus_info")};
    CL_OK(clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, UUID_SIZE, identity.device_uuid, NULL));
    CL_OK(clGetDeviceInfo(device, CL_DRIVER_UUID_KHR, UUID_SIZE, identity.driver_uuid, NULL));
    if (identity.has_pci) {
        cl_device_pci_bus_info_khr pci;
        CL_OK(clGetDeviceInfo(device, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof pci, &pci, NULL));
        identity.pci =
            (struct pci_address){pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function};
    }
    return (struct answer){ANSWER_IDENTITY, .identity = identity};
}

void opencl_finish(const struct step *step)
{
    opencl_flush(step);
    struct opencl_queue *queues = sessions[step->context].queues;
    for (struct opencl_queue *queue = queues; queue < queues + QUEUE_COUNT; queue++) {
        if (queue->queue)
            CL_OK(clFinish(queue->queue));
        forget_predecessors(queue);
    }
}

void opencl_finish_queue(const struct step *step)
{
    opencl_flush(step);
    CL_OK(clFinish(opencl_queue(step)->queue));
}

void opencl_follow(const struct step *step)
{
    struct opencl_queue *follower = opencl_queue(step);
    struct opencl_queue *leader = queue_of(opencl_session(step), step->leader);
    if (follower->before_count == COUNT_OF(follower->before))
        suite_error("the script made one command follow too many queues");
    CL_OK(clEnqueueMarkerWithWaitList(leader->queue, 0, NULL,
                                      &follower->before[follower->before_count]));
    follower->before_count++;
    CL_OK(clFlush(leader->queue));
}

static void release_kernels(const cl_kernel *kernels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (kernels[i])
            CL_OK(clReleaseKernel(kernels[i]));
}

static void close_session(struct opencl_session *session)
{
    if (session->stall_end)
        CL_OK(clReleaseEvent(session->stall_end));
    const cl_kernel kernels[] = {session->fill, session->transform, session->gather, session->spin};
    release_kernels(kernels, COUNT_OF(kernels));
    for (size_t shape = 0; shape < IMAGE_SHAPE_COUNT; shape++)
        release_kernels(session->image_kernels[shape], COUNT_OF(session->image_kernels[shape]));
    CL_OK(clReleaseProgram(session->program));
    if (session->image_program)
        CL_OK(clReleaseProgram(session->image_program));

    const cl_mem buffers[] = {session->stall_state, session->upload.buffer,
                              session->download.buffer};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        if (buffers[i])
            CL_OK(clReleaseMemObject(buffers[i]));
    for (size_t i = 0; i < QUEUE_COUNT; i++)
        if (session->queues[i].queue)
            CL_OK(clReleaseCommandQueue(session->queues[i].queue));
    CL_OK(clReleaseContext(session->context));
    free(session->reading.host);
    *session = (struct opencl_session){0};
}

void opencl_tear_down(const struct step *step)
{
    (void)step;
    for (size_t context = 0; context < CONTEXT_COUNT; context++)
        if (sessions[context].context)
            close_session(&sessions[context]);
}
