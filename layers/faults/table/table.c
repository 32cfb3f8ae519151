#include "layers/faults/table/table.h"

#include <string.h>

#define FAULT(name, trait, summary, ...) {#name, API, FAULT_##trait, summary, {__VA_ARGS__}},

const struct fault faults[FAULT_COUNT] = {
#define API FAULT_OPENCL
#include "layers/faults/table/opencl.def"
#include "layers/faults/table/opencl_histories.def"
#undef API
#define API FAULT_VULKAN
#include "layers/faults/table/vulkan.def"
#include "layers/faults/table/vulkan_habits.def"
#include "layers/faults/table/vulkan_histories.def"
#include "layers/faults/table/vulkan_images.def"
#undef API
};

const struct fault *fault_find(const char *name)
{
    for (size_t i = 0; i < FAULT_COUNT; i++)
        if (strcmp(faults[i].name, name) == 0)
            return &faults[i];
    return NULL;
}
