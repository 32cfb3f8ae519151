/* Reads a device as crew_probe() describes it. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "orchestrator/results/fields.h"
#include "shared/terms.h"

static inline enum api other_api(enum api api)
{
    return api == API_OPENCL ? API_VULKAN : API_OPENCL;
}

bool device_flag(const json_t *device, const char *field);
int device_index(const json_t *device);
/* `direction` is "import" or "export". */
bool device_can(const json_t *device, enum object_kind object, enum handle_type handle,
                const char *direction);

/* OpenCL has no rule for its driver UUID, and NVIDIA's only repeats the device UUID. */
bool device_names_no_driver(const json_t *device);
/* Whether both report the same device UUID and, if both name a driver, the same driver UUID. */
bool devices_share_uuids(const json_t *one, const json_t *other);

void print_device_line(FILE *out, enum api api, const json_t *device);
