#include "producers/vulkan/steps.h"

#include <limits.h>

#include "shared/vulkan/recording.h"
#include "shared/vulkan/sync.h"
#include "shared/vulkan/validation.h"

static int export_fence(const struct vulkan_sync *sync)
{
    const VkFenceGetFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_FENCE_GET_FD_INFO_KHR,
                                      .fence = sync->fence,
                                      .handleType = vulkan_fence_handle(sync->spec.handle)};
    int fd = INT_MIN;
    VK_OK(sync->session->khr.vkGetFenceFdKHR(sync->session->device, &info, &fd));
    return fd;
}

static int export_semaphore(const struct vulkan_sync *sync)
{
    const VkSemaphoreGetFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                          .semaphore = sync->semaphore,
                                          .handleType = vulkan_semaphore_handle(sync->spec.handle)};
    int fd = INT_MIN;
    VK_OK(sync->session->khr.vkGetSemaphoreFdKHR(sync->session->device, &info, &fd));
    bool copied = handle_is_copy(sync->spec.handle);
    if (copied || sync->spec.kind == OBJECT_TIMELINE)
        vulkan_mark_for_validation(sync->session->device, VK_OBJECT_TYPE_SEMAPHORE,
                                   (uint64_t)sync->semaphore,
                                   copied ? MARK_COPIED : MARK_EXPORTED_TIMELINE);
    return fd;
}

void vulkan_export_sync(const struct step *step)
{
    const struct vulkan_sync *sync = vulkan_sync(step, ANY_SYNC);
    /* A wait ends a temporary import only when it is submitted. */
    if (sync->session->recording.waits.count > 0)
        vulkan_flush(step);
    handle_hold(step, sync->fence ? export_fence(sync) : export_semaphore(sync), sync->spec.handle);
}

/* A submission has one fence. That of an empty one still follows all that went before it. */
void vulkan_signal(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    struct vulkan_fences fences;
    struct vulkan_semaphores signals = vulkan_list_syncs(step, &fences);
    vulkan_submit(session, &signals, fences.count > 0 ? fences.objects[0] : VK_NULL_HANDLE);
    for (uint32_t i = 1; i < fences.count; i++)
        vulkan_submit(session, NULL, fences.objects[i]);
}

void vulkan_host_signal(const struct step *step)
{
    const struct vulkan_sync *sync = vulkan_sync(step, TIMELINES);
    const VkSemaphoreSignalInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
                                        .semaphore = sync->semaphore,
                                        .value = step->values[0]};
    VK_OK(sync->session->khr.vkSignalSemaphoreKHR(sync->session->device, &info));
}
