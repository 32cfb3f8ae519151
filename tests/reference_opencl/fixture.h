/* One context on a CPU device under the reference layer, and shorthand for the extensions. */
#pragma once

#include "layers/loader/opencl_tokens.h"
#include "tests/reference_core/support.h"

#define assert_cl(call) assert_int_equal(call, CL_SUCCESS)

/* The extension function of that name. */
#define KHR(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

#define PROPERTIES(...) ((cl_properties[]){__VA_ARGS__, 0})

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;

int open_device(void **state);
int close_device(void **state);

cl_context new_context(cl_uint count, const cl_device_id *devices);
cl_command_queue new_queue(cl_context owner, cl_device_id target, cl_command_queue_properties mode);

/* Two devices in a context, with a queue on each. The test skips if there are not two. */
struct device_pair {
    cl_device_id devices[2];
    cl_context context;
    cl_command_queue queues[2];
};
struct device_pair split_device(void);
struct device_pair two_root_devices(void);
void release_pair(const struct device_pair *pair);

/* `name` and `value` are one more property: a handle, or a list of one. */
cl_semaphore_khr new_semaphore(cl_context owner, cl_properties name, cl_properties value);
int export_semaphore(cl_semaphore_khr semaphore, cl_external_semaphore_handle_type_khr type);
void signal_semaphore(cl_command_queue on, cl_semaphore_khr semaphore);
void wait_semaphore(cl_command_queue on, cl_semaphore_khr semaphore);

/* Also releases the event. */
void expect_completion(cl_event event, cl_command_type type);
