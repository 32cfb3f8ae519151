/* Faults in shared fences. */
#include <unistd.h>

#include "layers/faults/vulkan/faults.h"

static struct records fences;

struct sync *shared_fence(VkFence fence)
{
    return if_shared(record_find(&fences, fence));
}

static VkResult create_fence(VkDevice device, const VkFenceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkFence *handle)
{
    VkResult result = NEXT(device).CreateFence(device, info, allocator, handle);
    if (result == VK_SUCCESS)
        sync_created(&fences, KEY_OF(*handle),
                     layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_EXPORT_FENCE_CREATE_INFO),
                     false);
    return result;
}

static void destroy_fence(VkDevice device, VkFence handle, const VkAllocationCallbacks *allocator)
{
    sync_destroyed(&fences, KEY_OF(handle));
    NEXT(device).DestroyFence(device, handle, allocator);
}

static void make_signaled(VkDevice device, VkFence fence)
{
    VkImportFenceFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_IMPORT_FENCE_FD_INFO_KHR,
                                   .fence = fence,
                                   .flags = VK_FENCE_IMPORT_TEMPORARY_BIT,
                                   .handleType = VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT,
                                   .fd = -1};
    NEXT(device).ImportFenceFdKHR(device, &info);
}

static VkResult export_fence(VkDevice device, const VkFenceGetFdInfoKHR *info, int *fd)
{
    slow_down();
    if (withholds_sync_type(info->handleType))
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    submit_held_work();
    VkResult result = NEXT(device).GetFenceFdKHR(device, info, fd);
    if (result != VK_SUCCESS)
        return result;
    if (*fd >= 0 && INJECT(vk_fence_fd_inherited))
        clear_close_on_exec(*fd);
    if (info->handleType == VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT) {
        if (INJECT(vk_fence_export_keeps_signal))
            make_signaled(device, info->fence);
        if (*fd >= 0 && !sync_fd_signals(*fd, 0) && INJECT(vk_fence_export_early))
            drop_fd(fd);
        vary_exported_sync_fd(fd);
    }
    return VK_SUCCESS;
}

static enum fd_habit import_habit(void)
{
    return SELECTED(vk_fence_fd_leaked)         ? FD_LEAKED
           : SELECTED(vk_fence_fd_closed_twice) ? FD_CLOSED_TWICE
           : SELECTED(vk_legal_closes_late)     ? FD_CLOSED_LATE
                                                : FD_AS_DRIVER;
}

static VkResult import_fence(VkDevice device, const VkImportFenceFdInfoKHR *asked)
{
    slow_down();
    VkImportFenceFdInfoKHR info = *asked;
    struct sync *sync = record_find(&fences, info.fence);
    bool temporary = info.flags & VK_FENCE_IMPORT_TEMPORARY_BIT;
    if (info.handleType == VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT) {
        if (info.fd == -1 && INJECT(vk_fence_rejects_minus_one))
            return VK_ERROR_INVALID_EXTERNAL_HANDLE;
        if (info.fd >= 0 && INJECT(vk_fence_import_signaled))
            drop_fd(&info.fd);
    } else if (INJECT(vk_fence_import_ignored) ||
               (!temporary && sync->temporary && INJECT(vk_fence_temporary_outlives_import))) {
        close(info.fd);
        return VK_SUCCESS;
    } else if (temporary && INJECT(vk_fence_temporary_stays)) {
        info.flags = 0;
    }
    struct fd_import fds = begin_fd_import(info.fd, import_habit());
    info.fd = fds.drivers;
    VkResult result = NEXT(device).ImportFenceFdKHR(device, &info);
    int owed_fd = end_fd_import(fds, result == VK_SUCCESS);
    if (result != VK_SUCCESS)
        return result;
    if (temporary && sync->temporary && INJECT(vk_fence_replaced_payload_leaked))
        leak_fd();
    sync_imported(sync, temporary, owed_fd);
    return VK_SUCCESS;
}

static VkResult reset_fences(VkDevice device, uint32_t count, const VkFence *handles)
{
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++) {
        struct sync *sync = record_find(&fences, handles[i]);
        if (sync->imported && !sync->temporary && INJECT(vk_fence_reset_not_shared))
            continue;
        if (sync->temporary && INJECT(vk_fence_temporary_leaked_by_reset))
            leak_fd();
        sync->temporary = false;
        result = NEXT(device).ResetFences(device, 1, &handles[i]);
    }
    return result;
}

static VkResult get_status(VkDevice device, VkFence fence)
{
    submit_held_work();
    return NEXT(device).GetFenceStatus(device, fence);
}

static VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence *handles,
                                VkBool32 all, uint64_t timeout)
{
    submit_held_work();
    const struct sync *first = shared_fence(handles[0]);
    if (first && first->imported && INJECT(vk_fence_wait_skipped))
        return VK_SUCCESS;
    if (first && count > 1 && !all && INJECT(vk_fence_wait_any_skipped))
        return VK_SUCCESS;
    VkResult result = NEXT(device).WaitForFences(device, count, handles, all, timeout);
    if (result == VK_SUCCESS && first && first->temporary && INJECT(vk_fence_wait_ends_import))
        reset_fences(device, 1, handles);
    return result;
}

const struct layer_hook fence_hooks[] = {
    LAYER_HOOK(CreateFence, create_fence),      LAYER_HOOK(DestroyFence, destroy_fence),
    LAYER_HOOK(GetFenceFdKHR, export_fence),    LAYER_HOOK(ImportFenceFdKHR, import_fence),
    LAYER_HOOK(ResetFences, reset_fences),      LAYER_HOOK(GetFenceStatus, get_status),
    LAYER_HOOK(WaitForFences, wait_for_fences), {0},
};
