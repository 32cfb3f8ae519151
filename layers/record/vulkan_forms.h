/* The members of Vulkan's calls that mean more than their type says. */
#pragma once

#include <vulkan/vulkan.h>

#include "layers/record/description.h"

extern const struct form form_chain, form_mapping, form_shader_code, form_allocation_size,
    form_memory_type, form_physical_device, form_physical_devices;

/* NULL if no source of the workers names this type. */
const struct type *find_structure(VkStructureType id);
