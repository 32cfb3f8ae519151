/* Faults in exporting and importing semaphores, and in the host's operations on timelines. */
#include <unistd.h>

#include "layers/faults/vulkan/faults.h"

static struct records semaphores;

struct sync *shared_semaphore(VkSemaphore semaphore)
{
    return if_shared(record_find(&semaphores, semaphore));
}

static bool is_imported(VkSemaphore semaphore)
{
    const struct sync *sync = shared_semaphore(semaphore);
    return sync && sync->imported;
}

static VkResult create_semaphore(VkDevice device, const VkSemaphoreCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkSemaphore *handle)
{
    const VkSemaphoreTypeCreateInfo *type =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    VkResult result = NEXT(device).CreateSemaphore(device, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    sync_created(&semaphores, KEY_OF(*handle),
                 layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO),
                 type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE);
    struct sync *sync = record_find(&semaphores, *handle);
    sync->device = device;
    return VK_SUCCESS;
}

static void destroy_semaphore(VkDevice device, VkSemaphore handle,
                              const VkAllocationCallbacks *allocator)
{
    const struct sync *sync = shared_semaphore(handle);
    if (sync && sync->temporary && INJECT(vk_temporary_leaked_by_destroy))
        leak_fd();
    if (sync && sync->exported_temporary && INJECT(vk_exported_temporary_freed_twice))
        crash();
    sync_destroyed(&semaphores, KEY_OF(handle));
    NEXT(device).DestroySemaphore(device, handle, allocator);
}

static void end_temporary_by_export(VkDevice device, const VkSemaphoreGetFdInfoKHR *info, int fd)
{
    struct sync *sync = shared_semaphore(info->semaphore);
    if (sync)
        sync->exported = true;
    if (!sync || !sync->temporary)
        return;
    sync->exported_temporary = true;
    if (info->handleType != VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT)
        return;
    sync->temporary = INJECT(vk_export_keeps_temporary);
    if (!sync->temporary)
        return;
    VkImportSemaphoreFdInfoKHR again = {.sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
                                        .semaphore = info->semaphore,
                                        .flags = VK_SEMAPHORE_IMPORT_TEMPORARY_BIT,
                                        .handleType = info->handleType,
                                        .fd = fd < 0 ? fd : dup(fd)};
    NEXT(device).ImportSemaphoreFdKHR(device, &again);
}

static VkResult export_semaphore(VkDevice device, const VkSemaphoreGetFdInfoKHR *info, int *fd)
{
    slow_down();
    if (withholds_sync_type(info->handleType))
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    if (info->handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT &&
        INJECT(vk_sync_fd_only_claimed))
        return VK_ERROR_TOO_MANY_OBJECTS;
    VkResult result = NEXT(device).GetSemaphoreFdKHR(device, info, fd);
    if (result == VK_SUCCESS)
        end_temporary_by_export(device, info, *fd);
    if (result != VK_SUCCESS || *fd < 0)
        return result;
    if (INJECT(vk_semaphore_fd_inherited))
        clear_close_on_exec(*fd);
    if (info->handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT) {
        if (!sync_fd_signals(*fd, 0) && INJECT(vk_semaphore_export_early))
            drop_fd(fd);
        if (INJECT(vk_sync_fd_is_no_sync_file))
            replace_by_eventfd(fd);
        vary_exported_sync_fd(fd);
    }
    return VK_SUCCESS;
}

static enum fd_habit import_habit(void)
{
    return SELECTED(vk_semaphore_fd_leaked)         ? FD_LEAKED
           : SELECTED(vk_semaphore_fd_closed_twice) ? FD_CLOSED_TWICE
           : SELECTED(vk_legal_closes_late)         ? FD_CLOSED_LATE
                                                    : FD_AS_DRIVER;
}

/* Gives the semaphore a permanent payload that nobody else has. */
static void unshare_payload(VkDevice device, VkSemaphore semaphore)
{
    VkSemaphoreGetFdInfoKHR fresh = {VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                     .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    VkExportSemaphoreCreateInfo export = {VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                          .handleTypes = fresh.handleType};
    VkImportSemaphoreFdInfoKHR import = {VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
                                         .semaphore = semaphore, .handleType = fresh.handleType};
    if (NEXT(device).CreateSemaphore(
            device, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &export},
            NULL, &fresh.semaphore) != VK_SUCCESS)
        return;
    if (NEXT(device).GetSemaphoreFdKHR(device, &fresh, &import.fd) == VK_SUCCESS)
        NEXT(device).ImportSemaphoreFdKHR(device, &import);
    NEXT(device).DestroySemaphore(device, fresh.semaphore, NULL);
}

static VkResult import_semaphore(VkDevice device, const VkImportSemaphoreFdInfoKHR *asked)
{
    slow_down();
    VkImportSemaphoreFdInfoKHR info = *asked;
    struct sync *sync = record_find(&semaphores, info.semaphore);
    bool temporary = info.flags & VK_SEMAPHORE_IMPORT_TEMPORARY_BIT;
    if (info.handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT) {
        if (info.fd == -1 && INJECT(vk_semaphore_rejects_minus_one))
            return VK_ERROR_INVALID_EXTERNAL_HANDLE;
        if (info.fd >= 0 && INJECT(vk_semaphore_import_signaled))
            drop_fd(&info.fd);
    } else if (temporary && (sync->exported || sync->permanent_import) &&
               INJECT(vk_temporary_ends_sharing)) {
        unshare_payload(device, info.semaphore);
    } else if ((sync->imported && INJECT(vk_semaphore_second_import_ignored)) ||
               (!temporary && sync->temporary && INJECT(vk_semaphore_temporary_outlives_import))) {
        close(info.fd);
        return VK_SUCCESS;
    } else if (temporary ? INJECT(vk_semaphore_temporary_stays)
                         : !sync->timeline && INJECT(vk_semaphore_permanent_lapses)) {
        info.flags ^= VK_SEMAPHORE_IMPORT_TEMPORARY_BIT;
    }
    struct fd_import fds = begin_fd_import(info.fd, import_habit());
    info.fd = fds.drivers;
    VkResult result = NEXT(device).ImportSemaphoreFdKHR(device, &info);
    int owed_fd = end_fd_import(fds, result == VK_SUCCESS);
    if (result != VK_SUCCESS)
        return result;
    if ((temporary ? sync->temporary : sync->permanent_import) &&
        INJECT(vk_replaced_payload_leaked))
        leak_fd();
    sync_imported(sync, temporary, owed_fd);
    return VK_SUCCESS;
}

static VkResult get_counter(VkDevice device, VkSemaphore semaphore, uint64_t *value)
{
    submit_held_work();
    VkResult result = NEXT(device).GetSemaphoreCounterValue(device, semaphore, value);
    if (result == VK_SUCCESS && *value > UINT32_MAX && is_imported(semaphore) &&
        INJECT(vk_timeline_counter_32_bits))
        *value &= UINT32_MAX;
    return result;
}

static VkResult signal_on_host(VkDevice device, const VkSemaphoreSignalInfo *info)
{
    if (is_imported(info->semaphore) && INJECT(vk_timeline_host_signal_lost))
        return VK_SUCCESS;
    return NEXT(device).SignalSemaphore(device, info);
}

static bool has_passed(VkDevice device, VkSemaphore semaphore, uint64_t target)
{
    uint64_t value;
    return NEXT(device).GetSemaphoreCounterValue(device, semaphore, &value) == VK_SUCCESS &&
           value > target;
}

void semaphore_awaited(struct sync *sync, uint64_t value)
{
    if (sync->temporary && INJECT(vk_temporary_leaked_by_wait))
        leak_fd();
    sync->temporary = false;
    if (sync->timeline && SELECTED(vk_queue_wait_needs_equal) &&
        has_passed(sync->device, (VkSemaphore)sync->record.key, value) && mark_reached())
        hang();
}

static bool is_any_exact(VkDevice device, const VkSemaphoreWaitInfo *info)
{
    uint64_t value;
    for (uint32_t i = 0; i < info->semaphoreCount; i++)
        if (NEXT(device).GetSemaphoreCounterValue(device, info->pSemaphores[i], &value) ==
                VK_SUCCESS &&
            value == info->pValues[i])
            return true;
    return false;
}

static VkResult wait_on_host(VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    submit_held_work();
    VkResult result = NEXT(device).WaitSemaphores(device, info, timeout);
    if (result == VK_SUCCESS && info->flags & VK_SEMAPHORE_WAIT_ANY_BIT &&
        SELECTED(vk_wait_any_needs_equal) && !is_any_exact(device, info) && mark_reached())
        return VK_TIMEOUT;
    if (!shared_semaphore(info->pSemaphores[0]))
        return result;
    if (result == VK_TIMEOUT && timeout == 0 && INJECT(vk_timeline_poll_hangs))
        return NEXT(device).WaitSemaphores(device, info, UINT64_MAX);
    if (result == VK_TIMEOUT && INJECT(vk_timeline_timeout_is_success))
        return VK_SUCCESS;
    if (SELECTED(vk_timeline_wait_needs_equal) &&
        has_passed(device, info->pSemaphores[0], info->pValues[0]) && mark_reached())
        return VK_TIMEOUT;
    return result;
}

const struct layer_hook semaphore_hooks[] = {
    LAYER_HOOK(CreateSemaphore, create_semaphore),
    LAYER_HOOK(DestroySemaphore, destroy_semaphore),
    LAYER_HOOK(GetSemaphoreFdKHR, export_semaphore),
    LAYER_HOOK(ImportSemaphoreFdKHR, import_semaphore),
    LAYER_HOOK(GetSemaphoreCounterValue, get_counter),
    LAYER_HOOK(SignalSemaphore, signal_on_host),
    LAYER_HOOK(WaitSemaphores, wait_on_host),
    {0},
};
