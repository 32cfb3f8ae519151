/* Creating semaphores, where the provisional revisions of the extensions differ from the final. */
#pragma once

#include <stdbool.h>

#include "shared/opencl/api.h"

struct semaphore_maker {
    clCreateSemaphoreWithPropertiesKHR_fn create;
    clReleaseSemaphoreKHR_fn release;
    cl_context context;
    cl_device_id device;
};

/* The name under which this driver takes a semaphore's device list. */
cl_properties opencl_device_list_name(struct semaphore_maker maker);
/* A refusal fails the case, or skips it if the driver's revision need only make imports. */
cl_semaphore_khr opencl_make_semaphore(struct semaphore_maker maker,
                                       const cl_properties *properties, bool imports);
