/* Turns each kind of submission into waits, command buffers and signals on the queue's thread. */
#include "layers/reference/vulkan/primitives.h"
#include "layers/reference/vulkan/queue.h"

static const VkTimelineSemaphoreSubmitInfo *timeline_values(const void *chain)
{
    static const VkTimelineSemaphoreSubmitInfo none;
    const VkTimelineSemaphoreSubmitInfo *values =
        layer_find_struct(chain, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    return values ? values : &none;
}

static void add_waits(struct device *device, struct queue *queue, const void *chain, uint32_t count,
                      const VkSemaphore *semaphores)
{
    const VkTimelineSemaphoreSubmitInfo *values = timeline_values(chain);
    for (uint32_t i = 0; i < count; i++) {
        bool has_value = i < values->waitSemaphoreValueCount && values->pWaitSemaphoreValues;
        uint64_t value = has_value ? values->pWaitSemaphoreValues[i] : 0;
        queue_wait(queue, submit_wait(device, semaphores[i], value));
    }
}

static void add_signals(struct device *device, struct queue *queue, const void *chain,
                        uint32_t count, const VkSemaphore *semaphores)
{
    const VkTimelineSemaphoreSubmitInfo *values = timeline_values(chain);
    for (uint32_t i = 0; i < count; i++) {
        bool has_value = i < values->signalSemaphoreValueCount && values->pSignalSemaphoreValues;
        uint64_t value = has_value ? values->pSignalSemaphoreValues[i] : 0;
        queue_signal(queue, submit_signal(device, semaphores[i], value));
    }
}

static VkResult finish_submission(struct device *device, struct queue *queue, VkFence fence)
{
    if (fence)
        queue_signal(queue, submit_fence(device, fence));
    return unless_lost(device, VK_SUCCESS);
}

static VkResult submit(VkQueue handle, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    struct device *device = device_of(handle);
    struct queue *queue = queue_of(handle);
    if (!queue)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const VkSubmitInfo *batch = &batches[i];
        add_waits(device, queue, batch, batch->waitSemaphoreCount, batch->pWaitSemaphores);
        for (uint32_t j = 0; j < batch->commandBufferCount; j++)
            queue_execute(queue, batch->pCommandBuffers[j]);
        add_signals(device, queue, batch, batch->signalSemaphoreCount, batch->pSignalSemaphores);
    }
    return finish_submission(device, queue, fence);
}

static VkResult submit2(VkQueue handle, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence)
{
    struct device *device = device_of(handle);
    struct queue *queue = queue_of(handle);
    if (!queue)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const VkSemaphoreSubmitInfo *waits = batches[i].pWaitSemaphoreInfos;
        const VkSemaphoreSubmitInfo *signals = batches[i].pSignalSemaphoreInfos;
        for (uint32_t j = 0; j < batches[i].waitSemaphoreInfoCount; j++)
            queue_wait(queue, submit_wait(device, waits[j].semaphore, waits[j].value));
        for (uint32_t j = 0; j < batches[i].commandBufferInfoCount; j++)
            queue_execute(queue, batches[i].pCommandBufferInfos[j].commandBuffer);
        for (uint32_t j = 0; j < batches[i].signalSemaphoreInfoCount; j++)
            queue_signal(queue, submit_signal(device, signals[j].semaphore, signals[j].value));
    }
    return finish_submission(device, queue, fence);
}

/* Unlike a submission, this blocks until its waits are over. */
static VkResult bind_sparse(VkQueue handle, uint32_t count, const VkBindSparseInfo *batches,
                            VkFence fence)
{
    struct device *device = device_of(handle);
    struct queue *queue = queue_of(handle);
    if (!queue)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        const VkBindSparseInfo *batch = &batches[i];
        VkBindSparseInfo binds = *batch;
        binds.pNext = NULL;
        binds.waitSemaphoreCount = binds.signalSemaphoreCount = 0;

        add_waits(device, queue, batch, batch->waitSemaphoreCount, batch->pWaitSemaphores);
        queue_drain(queue);
        pthread_mutex_lock(&device->drivers_queue_lock);
        if (device->driver->next.QueueBindSparse(device->drivers_queue, 1, &binds,
                                                 VK_NULL_HANDLE) != VK_SUCCESS ||
            device->driver->next.QueueWaitIdle(device->drivers_queue) != VK_SUCCESS)
            device->lost = true;
        pthread_mutex_unlock(&device->drivers_queue_lock);
        add_signals(device, queue, batch, batch->signalSemaphoreCount, batch->pSignalSemaphores);
    }
    return finish_submission(device, queue, fence);
}

static VkResult wait_for_queue(VkQueue handle)
{
    struct queue *queue = queue_of(handle);
    if (!queue)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    queue_drain(queue);
    return unless_lost(device_of(handle), VK_SUCCESS);
}

static VkResult wait_for_device(VkDevice handle)
{
    struct device *device = device_of(handle);
    queues_drain(device);
    return unless_lost(device, VK_SUCCESS);
}

/* The driver cannot wait for queries in command buffers that it has not been given yet. */
static VkResult get_query_results(VkDevice handle, VkQueryPool pool, uint32_t first, uint32_t count,
                                  size_t size, void *data, VkDeviceSize stride,
                                  VkQueryResultFlags flags)
{
    struct device *device = device_of(handle);
    if (flags & VK_QUERY_RESULT_WAIT_BIT)
        queues_drain(device);
    return device->driver->next.GetQueryPoolResults(handle, pool, first, count, size, data, stride,
                                                    flags);
}

const struct layer_hook submit_hooks[] = {
    LAYER_HOOK(QueueSubmit, submit),
    LAYER_HOOK(QueueSubmit2, submit2),
    LAYER_HOOK(QueueBindSparse, bind_sparse),
    LAYER_HOOK(QueueWaitIdle, wait_for_queue),
    LAYER_HOOK(DeviceWaitIdle, wait_for_device),
    LAYER_HOOK(GetQueryPoolResults, get_query_results),
    {0},
};
