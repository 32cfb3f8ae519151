#include "tests/reference_opencl/fixture.h"

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;

int open_device(void **state)
{
    (void)state;
    cl_platform_id platforms[16];
    cl_uint count;
    assert_cl(clGetPlatformIDs(16, platforms, &count));
    for (cl_uint i = 0; i < count && !device; i++) {
        platform = platforms[i];
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    }
    assert_non_null(device);
    assert_non_null(KHR(clCreateSemaphoreWithPropertiesKHR));
    context = new_context(1, &device);
    queue = new_queue(context, device, 0);
    return 0;
}

int close_device(void **state)
{
    (void)state;
    return clFinish(queue) || clReleaseCommandQueue(queue) || clReleaseContext(context);
}

cl_context new_context(cl_uint count, const cl_device_id *devices)
{
    cl_context created = clCreateContext(NULL, count, devices, NULL, NULL, NULL);
    assert_non_null(created);
    return created;
}

cl_command_queue new_queue(cl_context owner, cl_device_id target, cl_command_queue_properties mode)
{
    cl_command_queue created = clCreateCommandQueueWithProperties(
        owner, target, PROPERTIES(CL_QUEUE_PROPERTIES, mode), NULL);
    assert_non_null(created);
    return created;
}

static struct device_pair join(const cl_device_id devices[2])
{
    struct device_pair pair = {{devices[0], devices[1]}, new_context(2, devices)};
    for (int i = 0; i < 2; i++)
        pair.queues[i] = new_queue(pair.context, devices[i], 0);
    return pair;
}

struct device_pair split_device(void)
{
    cl_device_id devices[2];
    const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};
    if (clCreateSubDevices(device, counts, 2, devices, NULL) != CL_SUCCESS)
        skip();
    return join(devices);
}

struct device_pair two_root_devices(void)
{
    cl_device_id devices[2];
    cl_uint count;
    assert_cl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 2, devices, &count));
    if (count < 2)
        skip();
    return join(devices);
}

void release_pair(const struct device_pair *pair)
{
    for (int i = 0; i < 2; i++) {
        assert_cl(clFinish(pair->queues[i]));
        clReleaseCommandQueue(pair->queues[i]);
    }
    clReleaseContext(pair->context);
    for (int i = 0; i < 2; i++)
        clReleaseDevice(pair->devices[i]);
}

cl_semaphore_khr new_semaphore(cl_context owner, cl_properties name, cl_properties value)
{
    cl_int error;
    cl_semaphore_khr semaphore = KHR(clCreateSemaphoreWithPropertiesKHR)(
        owner, PROPERTIES(CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, name, value, 0),
        &error);
    assert_cl(error);
    return semaphore;
}

int export_semaphore(cl_semaphore_khr semaphore, cl_external_semaphore_handle_type_khr type)
{
    int fd;
    assert_cl(KHR(clGetSemaphoreHandleForTypeKHR)(semaphore, device, type, sizeof(fd), &fd, NULL));
    return fd;
}

void signal_semaphore(cl_command_queue on, cl_semaphore_khr semaphore)
{
    assert_cl(KHR(clEnqueueSignalSemaphoresKHR)(on, 1, &semaphore, NULL, 0, NULL, NULL));
    assert_cl(clFlush(on));
}

void wait_semaphore(cl_command_queue on, cl_semaphore_khr semaphore)
{
    assert_cl(KHR(clEnqueueWaitSemaphoresKHR)(on, 1, &semaphore, NULL, 0, NULL, NULL));
}

void expect_completion(cl_event event, cl_command_type type)
{
    cl_command_type reported;
    assert_cl(clRetainEvent(event));
    assert_cl(clReleaseEvent(event));
    assert_cl(clWaitForEvents(1, &event));
    assert_cl(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof(reported), &reported, NULL));
    assert_int_equal(reported, type);
    assert_cl(clReleaseEvent(event));
}
