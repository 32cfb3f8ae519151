/* Finding Vulkan devices and asking what they offer. */
#pragma once

#include "ipc/memory_spec.h"
#include "shared/vulkan/errors.h"
#include "shared/vulkan/handles.h"

#define VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"

/* The devices of the process's one instance, until the case ends. None if there is no driver. */
VkPhysicalDevice *vulkan_devices(uint32_t *count);
void vulkan_destroy_instance(void);
VkPhysicalDeviceIDProperties vulkan_identity(VkPhysicalDevice device);

const VkExtensionProperties *vulkan_extensions(VkPhysicalDevice device, uint32_t *count);
bool vulkan_has_extension(VkPhysicalDevice device, const char *name);

struct vulkan_family {
    bool exists, draws;
    uint32_t index;
    VkExtent3D transfer_granularity;
};
struct vulkan_family vulkan_find_family(VkPhysicalDevice device, enum queue_family kind);
/* The indexes of those that exist. Returns their number. */
uint32_t vulkan_list_families(VkPhysicalDevice device, uint32_t indexes[FAMILY_COUNT]);

VkBufferUsageFlags vulkan_buffer_usage(enum resource_usage usage);
VkExternalMemoryProperties vulkan_buffer_sharing(VkPhysicalDevice device, enum handle_type handle,
                                                 enum resource_usage usage);
