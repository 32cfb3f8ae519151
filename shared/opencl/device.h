/* Finding OpenCL devices and asking what they offer. */
#pragma once

#include <jansson.h>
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
/* {name: revision} for the extensions that bear on sharing; "0.0.0" where none is given. */
json_t *opencl_sharing_extensions(cl_device_id device);
/* Whether the device reports a revision older than the rule with this id. */
bool opencl_predates(cl_device_id device, const char *rule);
/*
 * Whether `list`, a query for memory or semaphore handle types, holds `type`, and the extension
 * string names every extension that using it would call on.
 */
bool opencl_offers_handle(cl_device_id device, cl_device_info list, cl_uint type);
/* Whether a list of 32-bit values, such as handle types, holds `value`. A refused query is empty.
 */
bool opencl_device_lists(cl_device_id device, cl_device_info list, cl_uint value);

/* Builds kernels/NAME after kernels/pattern.cl. A failure ends the case with the build log. */
cl_program opencl_build(cl_context context, const char *name, const char *options);
