/* Describing devices in the form of orchestrator/ends/probe.h. Only a worker calls these. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "shared/terms.h"

/* Each appends its API's devices to the array. */
void opencl_describe_devices(json_t *devices);
void vulkan_describe_devices(json_t *devices);

/* Appends "OBJECT.HANDLE.ABILITY" to the array, if it is offered. */
void add_capability(json_t *capabilities, bool offered, enum object_kind object,
                    enum handle_type handle, const char *ability);
