#include "shared/vulkan/sync.h"

#include "shared/trace/notes.h"

static void destroy_sync(void *object)
{
    struct vulkan_sync *sync = object;
    note_call(sync->fence ? "vkDestroyFence" : "vkDestroySemaphore");
    vkDestroySemaphore(sync->session->device, sync->semaphore, NULL);
    vkDestroyFence(sync->session->device, sync->fence, NULL);
}

static void create_fence(struct vulkan_sync *sync)
{
    const VkExportFenceCreateInfo export = {.sType = VK_STRUCTURE_TYPE_EXPORT_FENCE_CREATE_INFO,
                                            .handleTypes = vulkan_fence_handle(sync->spec.handle)};
    const VkFenceCreateInfo info = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                    sync->spec.exportable ? &export : NULL};
    VK_OK(vkCreateFence(sync->session->device, &info, NULL, &sync->fence));
}

static void create_semaphore(struct vulkan_sync *sync)
{
    const VkExportSemaphoreCreateInfo export = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
        .handleTypes = vulkan_semaphore_handle(sync->spec.handle),
    };
    const VkSemaphoreTypeCreateInfo timeline = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .pNext = sync->spec.exportable ? &export : NULL,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
    };
    const VkSemaphoreCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
        .pNext = sync->spec.kind == OBJECT_TIMELINE ? &timeline : timeline.pNext,
    };
    if (sync->spec.exportable)
        NOTE(required, "exports_semaphores(%p, %d)", sync->session->physical,
             (int64_t)export.handleTypes);
    VK_OK(vkCreateSemaphore(sync->session->device, &info, NULL, &sync->semaphore));
}

void vulkan_create_sync(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    struct vulkan_sync *sync = object_create(step, step->sync.kind, sizeof *sync, destroy_sync);
    *sync = (struct vulkan_sync){session, step->sync};
    if (sync->spec.kind == OBJECT_FENCE)
        create_fence(sync);
    else
        create_semaphore(sync);
}

struct vulkan_sync *vulkan_sync(const struct step *step, unsigned kinds)
{
    return object_get(step, step->objects[0], kinds);
}

struct vulkan_semaphores vulkan_list_syncs(const struct step *step, struct vulkan_fences *fences)
{
    struct vulkan_semaphores list = {0};
    fences->count = 0;
    for (uint32_t i = 0; i < step->count; i++) {
        const struct vulkan_sync *sync = object_get(step, step->objects[i], ANY_SYNC);
        if (sync->fence) {
            fences->objects[fences->count++] = sync->fence;
            continue;
        }
        list.any_timeline |= sync->spec.kind == OBJECT_TIMELINE;
        list.values[list.count] = step->values[i];
        list.objects[list.count++] = sync->semaphore;
    }
    return list;
}

struct answer vulkan_query_sync(const struct step *step)
{
    const struct vulkan_sync *sync = vulkan_sync(step, TIMELINES | FENCES);
    const struct vulkan_session *session = sync->session;
    uint64_t value = UINT64_MAX;
    if (sync->fence)
        value = VK_READY(vkGetFenceStatus(session->device, sync->fence));
    else
        VK_OK(session->khr.vkGetSemaphoreCounterValueKHR(session->device, sync->semaphore, &value));
    return (struct answer){ANSWER_PAYLOAD, .payload = value};
}

void vulkan_reset_fence(const struct step *step)
{
    const struct vulkan_sync *sync = vulkan_sync(step, FENCES);
    VK_OK(vkResetFences(sync->session->device, 1, &sync->fence));
}
