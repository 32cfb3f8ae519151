/* Side queues, and faults in the host's view of device queues. */
#include "layers/faults/opencl/faults.h"

struct queue {
    struct record record;
    cl_command_queue side;
    bool behind_wait;
};

static struct records queues;

static void destroy_queue(struct queue *queue)
{
    if (queue->side)
        next.clReleaseCommandQueue(queue->side);
    free(queue);
}

COUNT_REFERENCES(CommandQueue, cl_command_queue, &queues, destroy_queue)

cl_command_queue side_queue(cl_command_queue handle)
{
    struct queue *queue = record_find(&queues, handle);
    if (!queue)
        return handle; /* The driver will reject it. */
    if (!queue->side) {
        cl_context context;
        cl_device_id device;
        next.clGetCommandQueueInfo(handle, CL_QUEUE_CONTEXT, sizeof(context), &context, NULL);
        next.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(device), &device, NULL);
        queue->side =
            allocated(next.clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL));
    }
    return queue->side;
}

void follow_queue(cl_command_queue to, cl_command_queue from)
{
    cl_event done;
    if (to == from || next.clEnqueueMarkerWithWaitList(from, 0, NULL, &done) != CL_SUCCESS)
        return;
    next.clFlush(from);
    next.clEnqueueBarrierWithWaitList(to, 1, &done, NULL);
    next.clReleaseEvent(done);
}

bool set_behind_wait(cl_command_queue handle, bool behind)
{
    struct queue *queue = record_find(&queues, handle);
    return queue && __atomic_exchange_n(&queue->behind_wait, behind, __ATOMIC_RELAXED);
}

static cl_command_queue remember(cl_command_queue handle, cl_int *error_ret)
{
    if (!handle)
        return NULL;
    if (!record_find(&queues, handle)) {
        record_add(&queues, handle, sizeof(struct queue));
    } else if (INJECT(cl_devq_default_not_retained)) {
        next.clReleaseCommandQueue(handle);
        return created(NULL, CL_OUT_OF_RESOURCES, error_ret);
    } else {
        record_retain(&queues, handle);
    }
    return handle;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *error_ret)
{
    return remember(next.clCreateCommandQueue(context, device, properties, error_ret), error_ret);
}

static cl_command_queue create_queue_with_list(cl_context context, cl_device_id device,
                                               const cl_queue_properties *properties,
                                               cl_int *error_ret)
{
    return remember(next.clCreateCommandQueueWithProperties(context, device, properties, error_ret),
                    error_ret);
}

static cl_int get_queue_info(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                             void *value, size_t *size_ret)
{
    cl_int status = next.clGetCommandQueueInfo(queue, name, capacity, value, size_ret);
    if (status == CL_SUCCESS && value && name == CL_QUEUE_SIZE && INJECT(cl_devq_size_query))
        *(cl_uint *)value /= 2;
    return status;
}

static cl_int set_default_queue(cl_context context, cl_device_id device, cl_command_queue queue)
{
    cl_command_queue former = NULL;
    if (SELECTED(cl_devq_default_not_replaced))
        next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE_DEFAULT, sizeof(former), &former, NULL);
    cl_int status = next.clSetDefaultDeviceCommandQueue(context, device, queue);
    if (status == CL_SUCCESS && former && former != queue && mark_reached())
        next.clSetDefaultDeviceCommandQueue(context, device, former);
    return status;
}

static cl_int finish(cl_command_queue queue)
{
    if (set_behind_wait(queue, false) && INJECT(cl_wait_misses_finish))
        return next.clFlush(queue);
    cl_int status = next.clFinish(queue);
    return queue ? MISCODE(cl_devq_finish_accepted, status, CL_INVALID_COMMAND_QUEUE, CL_SUCCESS)
                 : status;
}

void install_queues(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with_list;
    table->clRetainCommandQueue = retain_CommandQueue;
    table->clReleaseCommandQueue = release_CommandQueue;
    table->clGetCommandQueueInfo = get_queue_info;
    table->clSetDefaultDeviceCommandQueue = set_default_queue;
    table->clFinish = finish;
}
