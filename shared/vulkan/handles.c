#include "shared/vulkan/handles.h"

#include "shared/catalogue/check.h"

const struct vulkan_handle_type vulkan_handle_types[HANDLE_TYPE_COUNT] = {
    [HANDLE_OPAQUE_FD] = {.memory = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
                          .memory_extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                          .semaphore = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
                          .semaphore_extension = VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME,
                          .fence = VK_EXTERNAL_FENCE_HANDLE_TYPE_OPAQUE_FD_BIT,
                          .fence_extension = VK_KHR_EXTERNAL_FENCE_FD_EXTENSION_NAME},
    [HANDLE_SYNC_FD] = {.semaphore = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT,
                        .semaphore_extension = VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME,
                        .fence = VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT,
                        .fence_extension = VK_KHR_EXTERNAL_FENCE_FD_EXTENSION_NAME},
    [HANDLE_DMA_BUF] = {.memory = VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT,
                        .memory_extension = VK_EXT_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME},
};

static VkFlags require_token(VkFlags token, enum handle_type handle, const char *objects)
{
    if (!token)
        suite_error("Vulkan has no %s for %s", handle_type_names[handle], objects);
    return token;
}

VkExternalMemoryHandleTypeFlagBits vulkan_memory_handle(enum handle_type handle)
{
    return require_token(vulkan_handle_types[handle].memory, handle, "memory");
}

VkExternalSemaphoreHandleTypeFlagBits vulkan_semaphore_handle(enum handle_type handle)
{
    return require_token(vulkan_handle_types[handle].semaphore, handle, "semaphores");
}

VkExternalFenceHandleTypeFlagBits vulkan_fence_handle(enum handle_type handle)
{
    return require_token(vulkan_handle_types[handle].fence, handle, "fences");
}
