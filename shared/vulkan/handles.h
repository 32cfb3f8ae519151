/* Vulkan's names for handle types. */
#pragma once

#include <vulkan/vulkan.h>

#include "shared/terms.h"

/* Zero where the handle type does not carry that kind of object. */
struct vulkan_handle_type {
    VkExternalMemoryHandleTypeFlagBits memory;
    VkExternalSemaphoreHandleTypeFlagBits semaphore;
    VkExternalFenceHandleTypeFlagBits fence;
    const char *memory_extension, *semaphore_extension, *fence_extension;
};
extern const struct vulkan_handle_type vulkan_handle_types[HANDLE_TYPE_COUNT];

/* It is a suite error to ask for a token that there is not. */
VkExternalMemoryHandleTypeFlagBits vulkan_memory_handle(enum handle_type handle);
VkExternalSemaphoreHandleTypeFlagBits vulkan_semaphore_handle(enum handle_type handle);
VkExternalFenceHandleTypeFlagBits vulkan_fence_handle(enum handle_type handle);
