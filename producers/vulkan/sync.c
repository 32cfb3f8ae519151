#include "producers/vulkan/steps.h"

#include <limits.h>

#include "shared/vulkan/recording.h"
#include "shared/vulkan/sync.h"

void vulkan_export_sync(const struct step *step)
{
    const struct vulkan_sync *sync = vulkan_sync(step);
    const struct vulkan_session *session = sync->session;
    const VkFenceGetFdInfoKHR fence = {.sType = VK_STRUCTURE_TYPE_FENCE_GET_FD_INFO_KHR,
                                       .fence = sync->fence,
                                       .handleType = vulkan_fence_handle(sync->spec.handle)};
    const VkSemaphoreGetFdInfoKHR semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                               .semaphore = sync->semaphore,
                                               .handleType =
                                                   vulkan_semaphore_handle(sync->spec.handle)};
    int fd = INT_MIN;
    if (sync->fence)
        VK_OK(session->khr.vkGetFenceFdKHR(session->device, &fence, &fd));
    else
        VK_OK(session->khr.vkGetSemaphoreFdKHR(session->device, &semaphore, &fd));
    handle_hold(step, fd, sync->spec.handle);
}

void vulkan_signal(const struct step *step)
{
    VkFence fence;
    struct vulkan_semaphores signals = vulkan_list_syncs(step, &fence);
    vulkan_submit(vulkan_session(step), &signals, fence);
}

void vulkan_host_signal(const struct step *step)
{
    const struct vulkan_sync *sync = vulkan_sync(step);
    const VkSemaphoreSignalInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
                                        .semaphore = sync->semaphore,
                                        .value = step->value};
    VK_OK(sync->session->khr.vkSignalSemaphoreKHR(sync->session->device, &info));
}
