/* Finding OpenCL devices and asking what they offer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "shared/opencl/api.h"

struct opencl_device {
    cl_platform_id platform;
    cl_device_id id;
    struct opencl_extensions khr;
};

/* Devices are numbered across all platforms, in the loader's order. False past the last one. */
bool opencl_find_device(unsigned index, struct opencl_device *device);

/* A query's whole answer, NUL-terminated, until the case ends. `size` may be NULL. */
void *opencl_device_info(cl_device_id device, cl_device_info name, size_t *size);

bool opencl_has_extension(cl_device_id device, const char *extension);
/* The extension's revision, or 0 if the device does not give one. */
cl_version opencl_extension_version(cl_device_id device, const char *extension);
/* Whether a list of 32-bit values, such as handle types, holds `value`. A refused query is empty.
 */
bool opencl_device_lists(cl_device_id device, cl_device_info list, cl_uint value);

/* Builds kernels/NAME after kernels/pattern.cl. A failure ends the case with the build log. */
cl_program opencl_build(cl_context context, const char *name, const char *options);
