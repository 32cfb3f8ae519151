/* Finding Vulkan devices and asking what they offer. */
#pragma once

#include "shared/vulkan/errors.h"
#include "shared/vulkan/handles.h"

#define VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"

#define BUFFER_USAGE                                                                               \
    (VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |                       \
     VK_BUFFER_USAGE_TRANSFER_DST_BIT)

/* The devices of the process's one instance, until the case ends. None if there is no driver. */
VkPhysicalDevice *vulkan_devices(uint32_t *count);
void vulkan_destroy_instance(void);
VkPhysicalDeviceIDProperties vulkan_identity(VkPhysicalDevice device);

const VkExtensionProperties *vulkan_extensions(VkPhysicalDevice device, uint32_t *count);
bool vulkan_has_extension(VkPhysicalDevice device, const char *name);

VkExternalMemoryProperties vulkan_buffer_sharing(VkPhysicalDevice device, enum handle_type handle);
