/* The driver's swapchain knows nothing of this layer's semaphores, so the host stands between. */
#include "layers/reference/vulkan/primitives.h"
#include "layers/reference/vulkan/queue.h"

static void signal_now(struct sync_point point)
{
    sync_signal(point.sync, point.point);
    sync_unref(point.sync);
}

/* The driver has the second form of the call only from Vulkan 1.1. */
static VkResult acquire(VkDevice handle, VkAcquireNextImageInfoKHR info, bool second_form,
                        uint32_t *index)
{
    struct device *device = device_of(handle);
    const struct layer_device *driver = device->driver;
    VkSemaphore semaphore = info.semaphore;
    VkFence fence = info.fence;
    info.semaphore = VK_NULL_HANDLE;
    VkResult result = driver->next.CreateFence(
        handle, &(VkFenceCreateInfo){VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL, &info.fence);
    if (result != VK_SUCCESS)
        return result;
    result = second_form ? driver->next.AcquireNextImage2KHR(handle, &info, index)
                         : driver->next.AcquireNextImageKHR(handle, info.swapchain, info.timeout,
                                                            VK_NULL_HANDLE, info.fence, index);
    if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
        if (driver->next.WaitForFences(handle, 1, &info.fence, VK_TRUE, UINT64_MAX) != VK_SUCCESS)
            device->lost = true;
        if (semaphore)
            signal_now(submit_signal(device, semaphore, 0));
        if (fence)
            signal_now(submit_fence(device, fence));
    }
    driver->next.DestroyFence(handle, info.fence, NULL);
    return unless_lost(device, result);
}

static VkResult acquire_image(VkDevice handle, VkSwapchainKHR swapchain, uint64_t timeout,
                              VkSemaphore semaphore, VkFence fence, uint32_t *index)
{
    const VkAcquireNextImageInfoKHR info = {
        .swapchain = swapchain, .timeout = timeout, .semaphore = semaphore, .fence = fence};
    return acquire(handle, info, false, index);
}

static VkResult acquire_image2(VkDevice handle, const VkAcquireNextImageInfoKHR *info,
                               uint32_t *index)
{
    return acquire(handle, *info, true, index);
}

/* Unlike a submission, this blocks until its waits are over. */
static VkResult present(VkQueue handle, const VkPresentInfoKHR *info)
{
    struct device *device = device_of(handle);
    struct queue *queue = queue_of(handle);
    if (!queue)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < info->waitSemaphoreCount; i++)
        queue_wait(queue, submit_wait(device, info->pWaitSemaphores[i], 0));
    queue_drain(queue);
    VkPresentInfoKHR ready = *info;
    ready.waitSemaphoreCount = 0;
    pthread_mutex_lock(&device->drivers_queue_lock);
    VkResult result = device->driver->next.QueuePresentKHR(device->drivers_queue, &ready);
    pthread_mutex_unlock(&device->drivers_queue_lock);
    return unless_lost(device, result);
}

/* The driver has heard of one family. */
static VkResult get_support(VkPhysicalDevice physical, uint32_t family, VkSurfaceKHR surface,
                            VkBool32 *supported)
{
    *supported = VK_FALSE;
    return family > 0 ? VK_SUCCESS
                      : layer_instance_of(physical)->next.GetPhysicalDeviceSurfaceSupportKHR(
                            physical, 0, surface, supported);
}

const struct layer_hook present_hooks[] = {
    LAYER_HOOK(GetPhysicalDeviceSurfaceSupportKHR, get_support),
    LAYER_HOOK(AcquireNextImageKHR, acquire_image),
    LAYER_HOOK(AcquireNextImage2KHR, acquire_image2),
    LAYER_HOOK(QueuePresentKHR, present),
    {0},
};
