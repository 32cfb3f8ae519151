/* Every fault that the fault layers can inject, as plain data. */
#pragma once

#include <stdbool.h>

/* Names the one fault that is active in a process. */
#define FAULT_VARIABLE "HANDOFF_FAULT"
/* Names a legal variation that the driver has besides. */
#define FAULT_VARIATION_VARIABLE "HANDOFF_FAULT_VARIATION"
/* Names a file that a layer creates when the fault first changes what the driver does. */
#define FAULT_REACHED_VARIABLE "HANDOFF_FAULT_REACHED"

/* Device extensions that show a layer has loaded, since the loaders drop a bad one silently. */
#define FAULT_MARKER_OPENCL "cl_handoff_faults"
#define FAULT_MARKER_VULKAN "VK_HANDOFF_faults"

enum {
    FAULT_MAX_RULES = 3
};

enum fault_api {
    FAULT_OPENCL,
    FAULT_VULKAN,
};

enum fault_trait {
    FAULT_PLAIN = 0,
    FAULT_LEGAL = 1 << 0,    /* unusual but allowed: no case may fail */
    FAULT_ORDERING = 1 << 1, /* shows only as a race */
    FAULT_HANGING = 1 << 2,  /* shows as a hang, so a short deadline is fair */
};

/* Indexes faults[]. */
enum fault_id {
#define FAULT(name, ...) FAULT_ID_##name,
#include "layers/faults/table/opencl.def"
#include "layers/faults/table/opencl_histories.def"
#include "layers/faults/table/vulkan.def"
#include "layers/faults/table/vulkan_habits.def"
#include "layers/faults/table/vulkan_histories.def"
#include "layers/faults/table/vulkan_images.def"
#undef FAULT
    FAULT_COUNT
};

struct fault {
    const char *name;
    enum fault_api api;
    unsigned traits;
    const char *summary;
    /* The rules it breaks, or for a legal variation those it leans on. Ends with NULL. */
    const char *rules[FAULT_MAX_RULES + 1];
};

extern const struct fault faults[FAULT_COUNT];

static inline bool fault_is_legal(const struct fault *fault)
{
    return fault->traits & FAULT_LEGAL;
}

/* Returns NULL for an unknown name. */
const struct fault *fault_find(const char *name);
