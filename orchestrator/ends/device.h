/* Reads a device as probe_devices() describes it. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "shared/fields.h"
#include "shared/terms.h"

bool device_flag(const json_t *device, const char *field);
int device_index(const json_t *device);
bool device_has(const json_t *device, const char *capability);
/* `ability` is "import", "export" and so on. */
bool device_can(const json_t *device, enum object_kind object, enum handle_type handle,
                const char *ability);

/* OpenCL has no rule for its driver UUID, and NVIDIA's only repeats the device UUID. */
bool device_names_no_driver(const json_t *device);
/* That, or it is the reference layer's, which is the same above every build of a driver. */
bool driver_uuid_says_nothing(const json_t *device);
bool devices_share_device_uuid(const json_t *one, const json_t *other);
/* Whether they are also under one driver, as far as they say. */
bool devices_share_uuids(const json_t *one, const json_t *other);

void print_device_line(FILE *out, enum api api, const json_t *device);
