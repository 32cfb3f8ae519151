#include "layers/reference/vulkan/primitives.h"

#include <stdlib.h>
#include <unistd.h>

struct primitive {
    struct object object;
    enum sync_kind kind;
    struct sync *permanent, *temporary;
};

enum transference {
    UNSUPPORTED,
    BY_REFERENCE,
    BY_COPY,
};

static void finish_primitive(struct object *object)
{
    struct primitive *primitive = (struct primitive *)object;
    sync_unref(primitive->permanent);
    sync_unref(primitive->temporary);
}

static bool add_primitive(struct device *device, uint64_t handle, enum sync_kind kind,
                          uint64_t initial, bool shareable)
{
    struct primitive *primitive = malloc(sizeof(*primitive));
    struct sync *payload = primitive ? sync_create(kind, initial, shareable) : NULL;
    if (!payload) {
        free(primitive);
        return false;
    }
    *primitive = (struct primitive){
        .object.type = kind == SYNC_FENCE ? VK_OBJECT_TYPE_FENCE : VK_OBJECT_TYPE_SEMAPHORE,
        .object.handle = handle,
        .object.finish = finish_primitive,
        .kind = kind,
        .permanent = payload,
    };
    objects_add(&device->objects, &primitive->object);
    return true;
}

static struct primitive *semaphore_of(struct device *device, VkSemaphore handle)
{
    return objects_find(&device->objects, VK_OBJECT_TYPE_SEMAPHORE, (uint64_t)handle);
}

static struct primitive *fence_of(struct device *device, VkFence handle)
{
    return objects_find(&device->objects, VK_OBJECT_TYPE_FENCE, (uint64_t)handle);
}

/* A reference to the payload in force. */
static struct sync *payload_of(struct device *device, struct primitive *primitive)
{
    pthread_mutex_lock(&device->payload_lock);
    struct sync *payload =
        sync_ref(primitive->temporary ? primitive->temporary : primitive->permanent);
    pthread_mutex_unlock(&device->payload_lock);
    return payload;
}

/* Puts `payload` in one of the primitive's two slots, taking the caller's reference. */
static void replace(struct device *device, struct sync **slot, struct sync *payload)
{
    pthread_mutex_lock(&device->payload_lock);
    struct sync *old = *slot;
    *slot = payload;
    pthread_mutex_unlock(&device->payload_lock);
    sync_unref(old);
}

static void restore_permanent(struct device *device, struct primitive *primitive)
{
    replace(device, &primitive->temporary, NULL);
}

struct sync_point submit_wait(struct device *device, VkSemaphore semaphore, uint64_t value)
{
    struct primitive *primitive = semaphore_of(device, semaphore);
    struct sync *payload = payload_of(device, primitive);
    restore_permanent(device, primitive);
    return (struct sync_point){payload,
                               primitive->kind == SYNC_TIMELINE ? value : sync_claim_wait(payload)};
}

static struct sync_point claim_signal(struct device *device, struct primitive *primitive,
                                      uint64_t value)
{
    struct sync *payload = payload_of(device, primitive);
    return (struct sync_point){
        payload, primitive->kind == SYNC_TIMELINE ? value : sync_claim_signal(payload)};
}

struct sync_point submit_signal(struct device *device, VkSemaphore semaphore, uint64_t value)
{
    return claim_signal(device, semaphore_of(device, semaphore), value);
}

struct sync_point submit_fence(struct device *device, VkFence fence)
{
    return claim_signal(device, fence_of(device, fence), 0);
}

static VkResult import_payload(struct device *device, struct primitive *primitive,
                               enum transference transference, bool temporary, int fd)
{
    struct sync *payload = NULL;
    if (transference == BY_REFERENCE)
        payload = sync_import(primitive->kind, fd);
    else if (transference == BY_COPY && primitive->kind != SYNC_TIMELINE)
        payload = sync_import_file(primitive->kind, fd);
    if (!payload)
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;

    restore_permanent(device, primitive);
    replace(device, temporary ? &primitive->temporary : &primitive->permanent, payload);
    if (fd >= 0)
        close(fd);
    return VK_SUCCESS;
}

static VkResult export_payload(struct device *device, struct primitive *primitive,
                               enum transference transference, int *fd)
{
    if (transference == UNSUPPORTED ||
        (transference == BY_COPY && primitive->kind == SYNC_TIMELINE))
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;

    struct sync *payload = payload_of(device, primitive);
    bool exported;
    if (transference == BY_REFERENCE) {
        *fd = sync_export(payload);
        exported = *fd >= 0;
    } else {
        exported = sync_export_file(payload, fd);
        if (exported)
            restore_permanent(device, primitive);
    }
    sync_unref(payload);
    return exported ? VK_SUCCESS : VK_ERROR_TOO_MANY_OBJECTS;
}

/* Frees `points` and the references in it. */
static VkResult wait_on_host(struct device *device, struct sync_point *points, uint32_t count,
                             bool any, uint64_t timeout)
{
    enum sync_outcome outcome = sync_wait(points, count, any, timeout);
    for (uint32_t i = 0; i < count; i++)
        sync_unref(points[i].sync);
    free(points);
    if (outcome == SYNC_FAILED)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    return unless_lost(device, outcome == SYNC_REACHED ? VK_SUCCESS : VK_TIMEOUT);
}

static uint64_t value_of(struct device *device, struct primitive *primitive)
{
    struct sync *payload = payload_of(device, primitive);
    uint64_t value = sync_value(payload);
    sync_unref(payload);
    return value;
}

/* Semaphores. The driver's object is never used; it is there to be named and to give a handle. */

static enum transference semaphore_transference(VkExternalSemaphoreHandleTypeFlagBits type)
{
    if (type == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT)
        return BY_REFERENCE;
    return type == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT ? BY_COPY : UNSUPPORTED;
}

static void destroy_semaphore(VkDevice owner, VkSemaphore handle,
                              const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(owner);
    objects_remove(&device->objects, VK_OBJECT_TYPE_SEMAPHORE, (uint64_t)handle);
    device->driver->next.DestroySemaphore(owner, handle, allocator);
}

static VkResult create_semaphore(VkDevice owner, const VkSemaphoreCreateInfo *info,
                                 const VkAllocationCallbacks *allocator, VkSemaphore *handle)
{
    struct device *device = device_of(owner);
    const VkSemaphoreCreateInfo plain = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkResult result = device->driver->next.CreateSemaphore(owner, &plain, allocator, handle);
    if (result != VK_SUCCESS)
        return result;

    const VkSemaphoreTypeCreateInfo *type =
        layer_find_struct(info, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    const VkExportSemaphoreCreateInfo *export =
        layer_find_struct(info, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO);
    bool timeline = type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE;
    bool shareable =
        export && (export->handleTypes & VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT);
    if (add_primitive(device, (uint64_t)*handle, timeline ? SYNC_TIMELINE : SYNC_BINARY,
                      timeline ? type->initialValue : 0, shareable))
        return VK_SUCCESS;
    destroy_semaphore(owner, *handle, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VkResult import_semaphore(VkDevice owner, const VkImportSemaphoreFdInfoKHR *info)
{
    struct device *device = device_of(owner);
    return import_payload(device, semaphore_of(device, info->semaphore),
                          semaphore_transference(info->handleType),
                          info->flags & VK_SEMAPHORE_IMPORT_TEMPORARY_BIT, info->fd);
}

static VkResult export_semaphore(VkDevice owner, const VkSemaphoreGetFdInfoKHR *info, int *fd)
{
    struct device *device = device_of(owner);
    return export_payload(device, semaphore_of(device, info->semaphore),
                          semaphore_transference(info->handleType), fd);
}

static VkResult get_counter(VkDevice owner, VkSemaphore semaphore, uint64_t *value)
{
    struct device *device = device_of(owner);
    *value = value_of(device, semaphore_of(device, semaphore));
    return unless_lost(device, VK_SUCCESS);
}

static VkResult signal_semaphore(VkDevice owner, const VkSemaphoreSignalInfo *info)
{
    struct sync_point signal = submit_signal(device_of(owner), info->semaphore, info->value);
    sync_signal(signal.sync, signal.point);
    sync_unref(signal.sync);
    return VK_SUCCESS;
}

static VkResult wait_semaphores(VkDevice owner, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
    struct device *device = device_of(owner);
    struct sync_point *points = calloc(info->semaphoreCount, sizeof(*points));
    if (!points)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < info->semaphoreCount; i++)
        points[i] = submit_wait(device, info->pSemaphores[i], info->pValues[i]);
    return wait_on_host(device, points, info->semaphoreCount,
                        info->flags & VK_SEMAPHORE_WAIT_ANY_BIT, timeout);
}

/* Fences, likewise. */

static enum transference fence_transference(VkExternalFenceHandleTypeFlagBits type)
{
    if (type == VK_EXTERNAL_FENCE_HANDLE_TYPE_OPAQUE_FD_BIT)
        return BY_REFERENCE;
    return type == VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT ? BY_COPY : UNSUPPORTED;
}

static void destroy_fence(VkDevice owner, VkFence handle, const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(owner);
    objects_remove(&device->objects, VK_OBJECT_TYPE_FENCE, (uint64_t)handle);
    device->driver->next.DestroyFence(owner, handle, allocator);
}

static VkResult create_fence(VkDevice owner, const VkFenceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkFence *handle)
{
    struct device *device = device_of(owner);
    const VkFenceCreateInfo plain = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkResult result = device->driver->next.CreateFence(owner, &plain, allocator, handle);
    if (result != VK_SUCCESS)
        return result;

    const VkExportFenceCreateInfo *export =
        layer_find_struct(info, VK_STRUCTURE_TYPE_EXPORT_FENCE_CREATE_INFO);
    bool shareable = export && (export->handleTypes & VK_EXTERNAL_FENCE_HANDLE_TYPE_OPAQUE_FD_BIT);
    if (add_primitive(device, (uint64_t)*handle, SYNC_FENCE,
                      info->flags & VK_FENCE_CREATE_SIGNALED_BIT, shareable))
        return VK_SUCCESS;
    destroy_fence(owner, *handle, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VkResult import_fence(VkDevice owner, const VkImportFenceFdInfoKHR *info)
{
    struct device *device = device_of(owner);
    return import_payload(device, fence_of(device, info->fence),
                          fence_transference(info->handleType),
                          info->flags & VK_FENCE_IMPORT_TEMPORARY_BIT, info->fd);
}

static VkResult export_fence(VkDevice owner, const VkFenceGetFdInfoKHR *info, int *fd)
{
    struct device *device = device_of(owner);
    return export_payload(device, fence_of(device, info->fence),
                          fence_transference(info->handleType), fd);
}

static VkResult get_fence_status(VkDevice owner, VkFence fence)
{
    struct device *device = device_of(owner);
    bool signaled = value_of(device, fence_of(device, fence));
    return unless_lost(device, signaled ? VK_SUCCESS : VK_NOT_READY);
}

static VkResult reset_fences(VkDevice owner, uint32_t count, const VkFence *fences)
{
    struct device *device = device_of(owner);
    for (uint32_t i = 0; i < count; i++) {
        struct primitive *fence = fence_of(device, fences[i]);
        restore_permanent(device, fence);
        sync_reset(fence->permanent);
    }
    return VK_SUCCESS;
}

static VkResult wait_fences(VkDevice owner, uint32_t count, const VkFence *fences, VkBool32 all,
                            uint64_t timeout)
{
    struct device *device = device_of(owner);
    struct sync_point *points = calloc(count, sizeof(*points));
    if (!points)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        struct sync *payload = payload_of(device, fence_of(device, fences[i]));
        points[i] = (struct sync_point){payload, sync_next_wait(payload)};
    }
    return wait_on_host(device, points, count, !all, timeout);
}

const struct layer_hook primitive_hooks[] = {
    LAYER_HOOK(CreateSemaphore, create_semaphore),
    LAYER_HOOK(DestroySemaphore, destroy_semaphore),
    LAYER_ADDED_HOOK(ImportSemaphoreFdKHR, import_semaphore),
    LAYER_ADDED_HOOK(GetSemaphoreFdKHR, export_semaphore),
    LAYER_HOOK(GetSemaphoreCounterValue, get_counter),
    LAYER_HOOK(SignalSemaphore, signal_semaphore),
    LAYER_HOOK(WaitSemaphores, wait_semaphores),
    LAYER_HOOK(CreateFence, create_fence),
    LAYER_HOOK(DestroyFence, destroy_fence),
    LAYER_ADDED_HOOK(ImportFenceFdKHR, import_fence),
    LAYER_ADDED_HOOK(GetFenceFdKHR, export_fence),
    LAYER_HOOK(GetFenceStatus, get_fence_status),
    LAYER_HOOK(ResetFences, reset_fences),
    LAYER_HOOK(WaitForFences, wait_fences),
    {0},
};
