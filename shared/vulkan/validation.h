/* Passes on the validation layer's errors, less those that come of its seeing only one process. */
#pragma once

#include "shared/vulkan/errors.h"

void vulkan_listen_to_validation(VkInstance instance);
void vulkan_stop_listening_to_validation(void);
/* Does nothing without --validate, or for a null object. */
void vulkan_tell_validation_of_import(VkDevice device, VkObjectType type, uint64_t object);
