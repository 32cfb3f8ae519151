/* Faults in whether a device offers device queues, when it demands one, and how it times them. */
#include "layers/faults/opencl/kernels.h"

static cl_icd_dispatch inner;

static bool asks_for_device_queue(const cl_queue_properties *list)
{
    for (; list && *list; list += 2)
        if (list[0] == CL_QUEUE_PROPERTIES && list[1] & CL_QUEUE_ON_DEVICE)
            return true;
    return false;
}

static bool has_device_queues(cl_device_id device)
{
    cl_uint most = 0;
    next.clGetDeviceInfo(device, CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof(most), &most, NULL);
    return most;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     const cl_queue_properties *properties, cl_int *error_ret)
{
    if (device && asks_for_device_queue(properties) && !has_device_queues(device) &&
        INJECT(cl_device_queue_without_support))
        properties = NULL;
    return inner.clCreateCommandQueueWithProperties(context, device, properties, error_ret);
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t capacity,
                              void *value, size_t *size_ret)
{
    cl_int status = inner.clGetDeviceInfo(device, name, capacity, value, size_ret);
    cl_device_device_enqueue_capabilities *offered = value;
    if (status == CL_SUCCESS && offered && name == CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES &&
        *offered & CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT && INJECT(cl_devq_replaceable_unlisted))
        *offered ^= CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT;
    return status;
}

static bool has_default_queue(cl_command_queue host_queue)
{
    cl_command_queue found = NULL;
    next.clGetCommandQueueInfo(host_queue, CL_QUEUE_DEVICE_DEFAULT, sizeof(found), &found, NULL);
    return found;
}

static cl_event latest_parent;

static cl_int launch(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     EVENTS_PARAMETERS)
{
    const struct kernel *kernel = queue ? find_kernel(handle) : NULL;
    bool is_parent = kernel && kernel->origin == ORIGIN_PARENT_SOURCE;
    if (is_parent && SELECTED(cl_devq_no_default_crashes) && !has_default_queue(queue) &&
        mark_reached())
        crash();
    const struct program *program = kernel && SELECTED(cl_unoptimized_needs_device_queue)
                                        ? find_program(program_of(handle))
                                        : NULL;
    if (program && program->is_unoptimized && !has_default_queue(queue) && mark_reached())
        return CL_INVALID_OPERATION;
    cl_int status = inner.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local,
                                                 EVENTS_ARGUMENTS(EVENTS_GIVEN));
    if (status == CL_SUCCESS && is_parent && event_out)
        latest_parent = *event_out;
    return status;
}

static cl_int get_time(cl_event event, cl_profiling_info name, size_t capacity, void *value,
                       size_t *size_ret)
{
    cl_int status = inner.clGetEventProfilingInfo(event, name, capacity, value, size_ret);
    if (status == CL_SUCCESS && value && name == CL_PROFILING_COMMAND_COMPLETE &&
        event == latest_parent && INJECT(cl_devq_complete_upper_half))
        *(cl_ulong *)value += (cl_ulong)100 << 32;
    return status;
}

void install_device_queue_support(cl_icd_dispatch *table)
{
    inner = *table;
    table->clCreateCommandQueueWithProperties = create_queue;
    table->clGetDeviceInfo = get_device_info;
    table->clEnqueueNDRangeKernel = launch;
    table->clGetEventProfilingInfo = get_time;
}
