/* OpenCL's names for handle types. */
#pragma once

#include "shared/opencl/api.h"
#include "shared/terms.h"

/* Zero where the handle type does not carry that kind of object. */
struct opencl_handle_type {
    cl_uint memory, semaphore;
    const char *memory_extension, *semaphore_extension;
    bool reimports; /* into a semaphore that exists */
};
extern const struct opencl_handle_type opencl_handle_types[HANDLE_TYPE_COUNT];

/* It is a suite error to ask for a token that there is not. */
cl_uint opencl_memory_handle(enum handle_type handle);
cl_uint opencl_semaphore_handle(enum handle_type handle);
