/* Semaphores and fences: their payloads, and the host's waits and signals. */
#include "layers/check/vulkan/sync.h"

#include <stdatomic.h>

struct sync {
    struct followed followed;
    _Atomic uint64_t temporary;
    struct description description;
};

static uint64_t id_of(const struct sync *sync)
{
    if (!sync)
        return 0;
    uint64_t temporary = sync->temporary;
    return temporary ? temporary : sync->followed.id;
}

static void set_temporary(struct sync *sync, uint64_t id)
{
    if (sync)
        handoff_destroy(atomic_exchange(&sync->temporary, id));
    if (sync && id && *sync->followed.name)
        handoff_tell_text(EVENT_NAME, id, sync->followed.name);
}

uint64_t semaphore_id(const void *owner, VkSemaphore semaphore)
{
    return id_of(RECALL(owner, SEMAPHORE, semaphore));
}

uint64_t fence_id(const void *owner, VkFence fence)
{
    return id_of(RECALL(owner, FENCE, fence));
}

void semaphore_awaited(const void *owner, VkSemaphore semaphore)
{
    set_temporary(RECALL(owner, SEMAPHORE, semaphore), 0);
}

static void finish(struct object *object)
{
    set_temporary((struct sync *)object, 0);
    stop_following(object);
}

static void start(struct sync *sync, struct description description, uint64_t value)
{
    sync->description = description;
    follow_as(&sync->followed, handoff_create(&description, value));
}

static VkResult create_semaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkSemaphore *handle)
{
    VkResult result = NEXT(device).CreateSemaphore(device, info, allocator, handle);
    const VkSemaphoreTypeCreateInfo *type = FIND_STRUCT(info, SEMAPHORE_TYPE_CREATE_INFO);
    bool timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    if (result == VK_SUCCESS)
        start(REMEMBER(device, SEMAPHORE, *handle, sizeof(struct sync), finish),
              describe(device, timeline ? SHARED_TIMELINE : SHARED_BINARY, "VkSemaphore",
                       (uint64_t)*handle),
              timeline ? type->initialValue : 0);
    return result;
}

static VkResult create_fence(VkDevice device, const VkFenceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkFence *handle)
{
    VkResult result = NEXT(device).CreateFence(device, info, allocator, handle);
    if (result == VK_SUCCESS)
        start(REMEMBER(device, FENCE, *handle, sizeof(struct sync), finish),
              describe(device, SHARED_FENCE, "VkFence", (uint64_t)*handle),
              info->flags & VK_FENCE_CREATE_SIGNALED_BIT);
    return result;
}

/* The export of a sync file takes the signal away, as a wait or a reset would. */
static void tell_export(struct sync *sync, const char *call, bool is_copy, int fd)
{
    if (!sync)
        return;
    handoff_export(id_of(sync), is_copy ? BY_SYNC_FD : BY_OPAQUE_FD, fd, handoff_site(call));
    if (is_copy)
        set_temporary(sync, 0);
}

static VkResult export_semaphore(VkDevice device, const VkSemaphoreGetFdInfoKHR *info, int *fd)
{
    VkResult result = NEXT(device).GetSemaphoreFdKHR(device, info, fd);
    if (result == VK_SUCCESS)
        tell_export(RECALL(device, SEMAPHORE, info->semaphore), "vkGetSemaphoreFdKHR",
                    info->handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT, *fd);
    return result;
}

static void reset(struct sync *fence)
{
    set_temporary(fence, 0);
    handoff_tell((struct event){EVENT_RESET, .object = id_of(fence)});
}

static VkResult export_fence(VkDevice device, const VkFenceGetFdInfoKHR *info, int *fd)
{
    VkResult result = NEXT(device).GetFenceFdKHR(device, info, fd);
    struct sync *fence = RECALL(device, FENCE, info->fence);
    bool is_copy = info->handleType == VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT;
    if (result == VK_SUCCESS)
        tell_export(fence, "vkGetFenceFdKHR", is_copy, *fd);
    if (result == VK_SUCCESS && is_copy)
        reset(fence);
    return result;
}

struct import {
    struct sync *sync;
    uint64_t id;
    int fd;
    uint32_t site;
};

static struct import begin_import(struct sync *sync, const char *call, bool is_copy, int fd)
{
    if (!sync)
        return (struct import){0};
    struct description description = sync->description;
    description.handle_type = is_copy ? BY_SYNC_FD : BY_OPAQUE_FD;
    uint32_t site = handoff_site(call);
    return (struct import){sync, handoff_import(&description, fd, site), fd, site};
}

static VkResult end_import(struct import import, bool temporary, VkResult result)
{
    if (import.sync)
        handoff_imported(import.id, import.fd, import.site, result == VK_SUCCESS);
    if (!import.sync || result != VK_SUCCESS)
        return result;
    set_temporary(import.sync, temporary ? import.id : 0);
    if (!temporary)
        follow_as(&import.sync->followed, import.id);
    return VK_SUCCESS;
}

static VkResult import_semaphore(VkDevice device, const VkImportSemaphoreFdInfoKHR *info)
{
    struct import import =
        begin_import(RECALL(device, SEMAPHORE, info->semaphore), "vkImportSemaphoreFdKHR",
                     info->handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT, info->fd);
    return end_import(import, info->flags & VK_SEMAPHORE_IMPORT_TEMPORARY_BIT,
                      NEXT(device).ImportSemaphoreFdKHR(device, info));
}

static VkResult import_fence(VkDevice device, const VkImportFenceFdInfoKHR *info)
{
    struct import import =
        begin_import(RECALL(device, FENCE, info->fence), "vkImportFenceFdKHR",
                     info->handleType == VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT, info->fd);
    return end_import(import, info->flags & VK_FENCE_IMPORT_TEMPORARY_BIT,
                      NEXT(device).ImportFenceFdKHR(device, info));
}

static VkResult reset_fences(VkDevice device, uint32_t count, const VkFence *fences)
{
    for (uint32_t i = 0; i < count; i++)
        reset(RECALL(device, FENCE, fences[i]));
    return NEXT(device).ResetFences(device, count, fences);
}

static struct event look_at(uint64_t id, uint64_t value)
{
    return (struct event){EVENT_WAIT, WAIT_LOOKS, .object = id, .value = value};
}

static VkResult get_status(VkDevice device, VkFence fence)
{
    VkResult result = NEXT(device).GetFenceStatus(device, fence);
    if (result == VK_SUCCESS)
        handoff_observe(look_at(fence_id(device, fence), 0));
    if (result == VK_NOT_READY)
        handoff_poll_failed("vkGetFenceStatus", look_at(fence_id(device, fence), 0));
    return result;
}

static VkResult get_value(VkDevice device, VkSemaphore semaphore, uint64_t *value)
{
    VkResult result = NEXT(device).GetSemaphoreCounterValue(device, semaphore, value);
    if (result == VK_SUCCESS)
        handoff_observe(look_at(semaphore_id(device, semaphore), *value));
    return result;
}

/* Follow it with the steps, and then end_steps(). */
static void begin_wait(const char *call, uint64_t wait, bool any)
{
    uint32_t site = handoff_site(call);
    handoff_begin();
    handoff_add((struct event){EVENT_COMMAND, COMMAND_HOST_WAIT | (any ? COMMAND_ANY : 0), site,
                               .resource = wait, .time = now()});
}

static void end_steps(void)
{
    handoff_add((struct event){EVENT_SUBMIT});
    handoff_end();
}

/* A wait for any one does not say which ended it, so the layer asks. */
static VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence *fences,
                                VkBool32 all, uint64_t timeout)
{
    bool any = !all && count > 1;
    uint64_t wait = (uintptr_t)&any;
    begin_wait("vkWaitForFences", wait, any);
    for (uint32_t i = 0; i < count; i++)
        handoff_add(look_at(fence_id(device, fences[i]), 0));
    end_steps();
    VkResult result = NEXT(device).WaitForFences(device, count, fences, all, timeout);
    handoff_return(wait, result == VK_SUCCESS && !any);
    for (uint32_t i = 0; result == VK_SUCCESS && any && i < count; i++)
        get_status(device, fences[i]);
    return result;
}

static VkResult wait_for_values(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    bool any = info->flags & VK_SEMAPHORE_WAIT_ANY_BIT && info->semaphoreCount > 1;
    uint64_t wait = (uintptr_t)&any, value;
    begin_wait("vkWaitSemaphores", wait, any);
    for (uint32_t i = 0; i < info->semaphoreCount; i++)
        handoff_add(look_at(semaphore_id(device, info->pSemaphores[i]), info->pValues[i]));
    end_steps();
    VkResult result = NEXT(device).WaitSemaphores(device, info, timeout);
    handoff_return(wait, result == VK_SUCCESS && !any);
    for (uint32_t i = 0; result == VK_SUCCESS && any && i < info->semaphoreCount; i++)
        get_value(device, info->pSemaphores[i], &value);
    return result;
}

static void signal_from_host(const char *call, uint64_t id, uint64_t value)
{
    if (!id)
        return;
    uint32_t site = handoff_site(call);
    handoff_begin();
    handoff_add((struct event){EVENT_COMMAND, .site = site, .time = now()});
    handoff_add((struct event){EVENT_SIGNAL, .object = id, .value = value});
    end_steps();
}

static VkResult signal_value(VkDevice device, const VkSemaphoreSignalInfo *info)
{
    signal_from_host("vkSignalSemaphore", semaphore_id(device, info->semaphore), info->value);
    return NEXT(device).SignalSemaphore(device, info);
}

static VkResult signal_acquired(VkDevice device, const char *call, VkSemaphore semaphore,
                                VkFence fence, VkResult result)
{
    if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
        signal_from_host(call, semaphore_id(device, semaphore), 0);
        signal_from_host(call, fence_id(device, fence), 0);
    }
    return result;
}

static VkResult acquire_image(VkDevice device, VkSwapchainKHR swapchain, uint64_t timeout,
                              VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    return signal_acquired(
        device, "vkAcquireNextImageKHR", semaphore, fence,
        NEXT(device).AcquireNextImageKHR(device, swapchain, timeout, semaphore, fence, index));
}

static VkResult acquire_image2(VkDevice device, const VkAcquireNextImageInfoKHR *info,
                               uint32_t *index)
{
    return signal_acquired(device, "vkAcquireNextImage2KHR", info->semaphore, info->fence,
                           NEXT(device).AcquireNextImage2KHR(device, info, index));
}

DESTROYER(Semaphore, SEMAPHORE)
DESTROYER(Fence, FENCE)

const struct layer_hook sync_hooks[] = {
    LAYER_HOOK(CreateSemaphore, create_semaphore),
    LAYER_HOOK(DestroySemaphore, destroy_Semaphore),
    LAYER_HOOK(CreateFence, create_fence),
    LAYER_HOOK(DestroyFence, destroy_Fence),
    LAYER_HOOK(GetSemaphoreFdKHR, export_semaphore),
    LAYER_HOOK(GetFenceFdKHR, export_fence),
    LAYER_HOOK(ImportSemaphoreFdKHR, import_semaphore),
    LAYER_HOOK(ImportFenceFdKHR, import_fence),
    LAYER_HOOK(ResetFences, reset_fences),
    LAYER_HOOK(GetFenceStatus, get_status),
    LAYER_HOOK(GetSemaphoreCounterValue, get_value),
    LAYER_HOOK(WaitForFences, wait_for_fences),
    LAYER_HOOK(WaitSemaphores, wait_for_values),
    LAYER_HOOK(SignalSemaphore, signal_value),
    LAYER_HOOK(AcquireNextImageKHR, acquire_image),
    LAYER_HOOK(AcquireNextImage2KHR, acquire_image2),
    {0},
};
