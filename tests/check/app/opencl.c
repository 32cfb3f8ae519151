#include <CL/cl_ext.h>
#include <string.h>
#include <unistd.h>

#include "app.h"

#define OK(call) REQUIRE((call) == CL_SUCCESS)
#define EXTENSION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

static cl_platform_id platform;
static cl_context context;
static cl_command_queue queue;
static cl_mem frame_memory;
static cl_semaphore_khr ready, back;
static uint32_t words[WORDS];

static cl_device_id find_device(const uint8_t *wanted)
{
    cl_platform_id platforms[8];
    cl_uint platform_count;
    OK(clGetPlatformIDs(8, platforms, &platform_count));
    for (cl_uint i = 0; i < platform_count && i < 8; i++) {
        cl_device_id devices[8];
        cl_uint count = 0;
        platform = platforms[i];
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 8, devices, &count);
        for (cl_uint j = 0; j < count && j < 8; j++) {
            uint8_t uuid[CL_UUID_SIZE_KHR];
            if (clGetDeviceInfo(devices[j], CL_DEVICE_UUID_KHR, sizeof uuid, uuid, NULL) ==
                    CL_SUCCESS &&
                (memcmp(uuid, wanted, sizeof uuid) == 0) != is("other_device"))
                return devices[j];
        }
    }
    REQUIRE(!"a device that can share");
    return NULL;
}

static cl_semaphore_khr import_semaphore(int fd)
{
    const cl_semaphore_properties_khr properties[] = {CL_SEMAPHORE_TYPE_KHR,
                                                      CL_SEMAPHORE_TYPE_BINARY_KHR,
                                                      CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, fd, 0};
    cl_semaphore_khr semaphore =
        EXTENSION(clCreateSemaphoreWithPropertiesKHR)(context, properties, NULL);
    REQUIRE(semaphore);
    return semaphore;
}

static cl_mem import_memory(int fd, size_t size)
{
    const cl_mem_properties properties[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, fd, 0};
    if (!is("narrower_image"))
        return clCreateBufferWithProperties(context, properties, CL_MEM_READ_WRITE, size, NULL,
                                            NULL);
    const cl_image_desc image = {CL_MEM_OBJECT_IMAGE2D, SIDE / 2, SIDE};
    return clCreateImageWithProperties(context, properties, CL_MEM_READ_WRITE,
                                       &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &image, NULL,
                                       NULL);
}

void opencl_start(struct offer offer)
{
    cl_device_id device = find_device(offer.uuid);
    REQUIRE(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
    const cl_queue_properties out_of_order[] = {CL_QUEUE_PROPERTIES,
                                                CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    REQUIRE(queue = clCreateCommandQueueWithProperties(
                context, device, is("events") || is("no_events") ? out_of_order : NULL, NULL));
    ready = import_semaphore(offer.fds[FD_READY]);
    back = import_semaphore(offer.fds[FD_BACK]);
    REQUIRE(frame_memory =
                import_memory(offer.fds[FD_MEMORY], offer.size * (is("larger_size") ? 2 : 1)));
    if (is("close_after_import"))
        close(offer.fds[FD_MEMORY]);
    if (is("import_twice"))
        REQUIRE(import_memory(offer.fds[FD_MEMORY], offer.size));
    REQUIRE(!is("narrower_image"));
}

/* Each command of the variant "events" follows the one before it. */
static cl_event events[8];
static cl_uint event_count;
#define LINKED is("events") && event_count > 0, is("events") && event_count > 0 ? &events[event_count - 1] : NULL, &events[event_count]
#define ENQUEUE(function, ...) (OK(function(queue, __VA_ARGS__, LINKED)), event_count++)

static void wait_for_commands(void)
{
    OK(clFlush(queue));
    bool polls = is("polling") || is("no_signal_polled");
    for (cl_int status = CL_QUEUED; polls && status != CL_COMPLETE; usleep(100))
        OK(clGetEventInfo(events[event_count - 1], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                          &status, NULL));
    if (is("no_return"))
        usleep(20000);
    else if (!polls)
        OK(clFinish(queue));
    while (event_count > 0)
        OK(clReleaseEvent(events[--event_count]));
}

void opencl_read_frame(unsigned frame)
{
    if (is("sleep") || is("told_too_early") || is("early_signal"))
        usleep(50000);
    if (uses_semaphores())
        ENQUEUE(EXTENSION(clEnqueueWaitSemaphoresKHR), 1, &ready, NULL);
    if (!is("no_opencl_acquire"))
        ENQUEUE(EXTENSION(clEnqueueAcquireExternalMemObjectsKHR), 1, &frame_memory);
    if (!is("read_after_release"))
        ENQUEUE(clEnqueueReadBuffer, frame_memory, CL_FALSE, 0, sizeof words, words);
    if (!is("no_opencl_release"))
        ENQUEUE(EXTENSION(clEnqueueReleaseExternalMemObjectsKHR), 1, &frame_memory);
    if (is("read_after_release"))
        ENQUEUE(clEnqueueReadBuffer, frame_memory, CL_FALSE, 0, sizeof words, words);
    if (uses_semaphores() && !is("no_return"))
        ENQUEUE(EXTENSION(clEnqueueSignalSemaphoresKHR), 1, &back, NULL);
    wait_for_commands();
    if (!is("no_return") && (words[0] != frame || words[WORDS - 1] != frame))
        printf("frame %u is wrong\n", frame);
}

void opencl_stop(void)
{
    OK(clFinish(queue));
    OK(EXTENSION(clReleaseSemaphoreKHR)(ready));
    OK(EXTENSION(clReleaseSemaphoreKHR)(back));
    OK(clReleaseMemObject(frame_memory));
    OK(clReleaseCommandQueue(queue));
    OK(clReleaseContext(context));
}
