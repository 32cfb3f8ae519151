#include "consumers/vulkan/steps.h"

#include "shared/vulkan/recording.h"
#include "shared/vulkan/sync.h"

static VkResult import_payload(const struct vulkan_sync *sync, const struct held_handle *handle,
                               bool temporary)
{
    const struct vulkan_session *session = sync->session;
    const VkImportFenceFdInfoKHR fence = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_FENCE_FD_INFO_KHR,
        .fence = sync->fence,
        .flags = temporary ? VK_FENCE_IMPORT_TEMPORARY_BIT : 0,
        .handleType = vulkan_fence_handle(handle->note.type),
        .fd = handle->fd,
    };
    const VkImportSemaphoreFdInfoKHR semaphore = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
        .semaphore = sync->semaphore,
        .flags = temporary ? VK_SEMAPHORE_IMPORT_TEMPORARY_BIT : 0,
        .handleType = vulkan_semaphore_handle(handle->note.type),
        .fd = handle->fd,
    };
    return sync->fence ? session->khr.vkImportFenceFdKHR(session->device, &fence)
                       : session->khr.vkImportSemaphoreFdKHR(session->device, &semaphore);
}

void vulkan_import_sync(const struct step *step)
{
    const struct held_handle *handle = handle_of(step);
    if (!object_exists(step, step->objects[0]))
        vulkan_create_sync(step);
    const struct vulkan_sync *sync = vulkan_sync(step);
    const char *call = sync->fence ? "vkImportFenceFdKHR" : "vkImportSemaphoreFdKHR";
    note_call(call);
    VkResult result =
        import_payload(sync, handle, step->sync.temporary || handle->note.type == HANDLE_SYNC_FD);

    if (!step->sync.bogus) {
        vulkan_check(result, call);
        handle_surrender(step);
    } else if (result == VK_ERROR_INVALID_EXTERNAL_HANDLE) {
        object_destroy(step, step->handle);
    } else {
        fail_case("%s returned %s for a descriptor of /dev/null, expected "
                  "VK_ERROR_INVALID_EXTERNAL_HANDLE",
                  call, vulkan_result_name(result));
    }
}

/* Only the host can wait for a fence. The semaphores go with the commands that come next. */
void vulkan_wait(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    VkFence fence;
    vulkan_flush(step);
    session->recording.waits = vulkan_list_syncs(step, &fence);
    if (fence)
        VK_OK(vkWaitForFences(session->device, 1, &fence, VK_TRUE, UINT64_MAX));
}

void vulkan_host_wait(const struct step *step)
{
    const struct vulkan_sync *sync = vulkan_sync(step);
    const struct vulkan_session *session = sync->session;
    const VkSemaphoreWaitInfo timeline = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                          .semaphoreCount = 1,
                                          .pSemaphores = &sync->semaphore,
                                          .pValues = &step->value};
    vulkan_flush(step);
    this_worker.answer =
        sync->fence
            ? VK_READY(vkWaitForFences(session->device, 1, &sync->fence, VK_TRUE, step->timeout))
            : VK_READY(session->khr.vkWaitSemaphoresKHR(session->device, &timeline, step->timeout));
}
