/* What platforms and devices advertise. */
#pragma once

#include <stdbool.h>

#include "layers/loader/opencl_layer.h"

/* Only CPU devices work in place on host memory, so other platforms are left as they are. */
bool platform_is_emulated(cl_platform_id platform);
bool device_is_emulated(cl_device_id device);
