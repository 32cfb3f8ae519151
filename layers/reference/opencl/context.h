/* The devices of a context. */
#pragma once

#include <stdbool.h>

#include "layers/loader/opencl_layer.h"

enum {
    MAX_CONTEXT_DEVICES = 256
};

struct device_set {
    size_t count;
    cl_device_id ids[MAX_CONTEXT_DEVICES];
};

cl_int context_devices(cl_context context, struct device_set *devices);

bool device_set_has(const struct device_set *devices, cl_device_id device);
