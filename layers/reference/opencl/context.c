#include "layers/reference/opencl/context.h"

#include <stdlib.h>

#include "layers/loader/registry.h"
#include "layers/reference/opencl/layer.h"
#include "layers/reference/opencl/platform.h"

/* PoCL 3.1 names the root in place of sub-devices, so we remember what a context was made from. */
struct context {
    cl_context handle;
    struct device_set devices;
};

static struct registry contexts = {PTHREAD_MUTEX_INITIALIZER};

bool device_set_has(const struct device_set *devices, cl_device_id device)
{
    for (size_t i = 0; i < devices->count; i++) {
        if (devices->ids[i] == device)
            return true;
    }
    return false;
}

cl_int context_devices(cl_context context, struct device_set *devices)
{
    const struct context *known = registry_find(&contexts, context);
    if (known) {
        *devices = known->devices;
        return CL_SUCCESS;
    }
    size_t size = 0;
    cl_int error = next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(devices->ids),
                                         devices->ids, &size);
    devices->count = size / sizeof(cl_device_id);
    return error;
}

static void forget(cl_context handle, void *context)
{
    registry_remove(&contexts, handle);
    free(context);
}

static void remember(cl_context handle, cl_uint count, const cl_device_id *devices)
{
    struct context *context = calloc(1, sizeof(*context));
    if (!context || next.clSetContextDestructorCallback(handle, forget, context) != CL_SUCCESS) {
        free(context);
        return;
    }
    context->handle = handle;
    for (cl_uint i = 0; i < count; i++) {
        if (!device_set_has(&context->devices, devices[i]))
            context->devices.ids[context->devices.count++] = devices[i];
    }
    registry_add(&contexts, context);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *data, cl_int *error_ret)
{
    cl_context context = next.clCreateContext(properties, count, devices, notify, data, error_ret);
    if (context && count <= MAX_CONTEXT_DEVICES && device_is_emulated(devices[0]))
        remember(context, count, devices);
    return context;
}

void install_context_hooks(cl_icd_dispatch *table)
{
    if (next.clSetContextDestructorCallback)
        table->clCreateContext = create_context;
}
