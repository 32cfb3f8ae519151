#include "consumers/vulkan/steps.h"

#include "shared/vulkan/recording.h"
#include "shared/vulkan/sync.h"
#include "shared/vulkan/validation.h"

static VkResult import_fence(const struct vulkan_sync *sync, const struct held_handle *handle,
                             bool temporary)
{
    const VkImportFenceFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_FENCE_FD_INFO_KHR,
        .fence = sync->fence,
        .flags = temporary ? VK_FENCE_IMPORT_TEMPORARY_BIT : 0,
        .handleType = vulkan_fence_handle(handle->note.type),
        .fd = handle->fd,
    };
    return sync->session->khr.vkImportFenceFdKHR(sync->session->device, &info);
}

static VkResult import_semaphore(const struct vulkan_sync *sync, const struct held_handle *handle,
                                 bool temporary)
{
    const VkImportSemaphoreFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
        .semaphore = sync->semaphore,
        .flags = temporary ? VK_SEMAPHORE_IMPORT_TEMPORARY_BIT : 0,
        .handleType = vulkan_semaphore_handle(handle->note.type),
        .fd = handle->fd,
    };
    return sync->session->khr.vkImportSemaphoreFdKHR(sync->session->device, &info);
}

void vulkan_import_sync(const struct step *step)
{
    const struct held_handle *handle = handle_of(step);
    if (!object_exists(step, step->objects[0]))
        vulkan_create_sync(step);
    const struct vulkan_sync *sync = vulkan_sync(step, ANY_SYNC);
    const char *call = sync->fence ? "vkImportFenceFdKHR" : "vkImportSemaphoreFdKHR";
    note_call(call);
    bool temporary = step->sync.temporary || handle_is_copy(handle->note.type);
    VkResult result = (sync->fence ? import_fence : import_semaphore)(sync, handle, temporary);

    if (!step->sync.bogus) {
        vulkan_check(result, call);
        vulkan_mark_for_validation(sync->session->device, VK_OBJECT_TYPE_SEMAPHORE,
                                   (uint64_t)sync->semaphore, MARK_IMPORTED);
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
    struct vulkan_fences fences;
    vulkan_flush(step);
    session->recording.waits = vulkan_list_syncs(step, &fences);
    if (fences.count > 0)
        VK_OK(vkWaitForFences(session->device, fences.count, fences.objects, VK_TRUE, UINT64_MAX));
}

/* One call takes timelines or fences, and not both. */
struct answer vulkan_host_wait(const struct step *step)
{
    const struct vulkan_session *session = vulkan_session(step);
    unsigned kind = BIT(vulkan_sync(step, TIMELINES | FENCES)->spec.kind);
    for (uint32_t i = 1; i < step->count; i++)
        object_get(step, step->objects[i], kind);
    struct vulkan_fences fences;
    const struct vulkan_semaphores timelines = vulkan_list_syncs(step, &fences);
    const VkSemaphoreWaitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                      .flags = step->any ? VK_SEMAPHORE_WAIT_ANY_BIT : 0,
                                      .semaphoreCount = timelines.count,
                                      .pSemaphores = timelines.objects,
                                      .pValues = timelines.values};
    vulkan_flush(step);
    bool satisfied =
        fences.count > 0
            ? VK_READY(vkWaitForFences(session->device, fences.count, fences.objects, !step->any,
                                       step->timeout))
            : VK_READY(session->khr.vkWaitSemaphoresKHR(session->device, &wait, step->timeout));
    return (struct answer){ANSWER_TRUTH, .truth = satisfied};
}
