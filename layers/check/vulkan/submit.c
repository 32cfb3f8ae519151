/* Each batch is a command. The judge hears of it before the driver, whose signals anyone may see.
 */
#include "layers/check/vulkan/recording.h"
#include "layers/check/vulkan/stages.h"
#include "layers/check/vulkan/sync.h"

#define ALL_COMMANDS VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT

struct submission {
    VkQueue queue;
    uint32_t site;
};

static uint64_t party_of(const void *handle)
{
    return (uintptr_t)device_of(handle);
}

static void forget_queue(struct object *object)
{
    handoff_destroy(object->handle);
}

static struct submission begin_submission(VkQueue queue, const char *call)
{
    if (!RECALL(queue, QUEUE, (uintptr_t)queue))
        REMEMBER(queue, QUEUE, (uintptr_t)queue, sizeof(struct object), forget_queue);
    return (struct submission){queue, handoff_site(call)};
}

static void begin_batch(struct submission submission)
{
    handoff_begin();
    handoff_add((struct event){EVENT_COMMAND, COMMAND_PIPELINED, submission.site,
                               .object = (uintptr_t)submission.queue,
                               .value = party_of(submission.queue), .time = now()});
}

static void end_batch(void)
{
    handoff_add((struct event){EVENT_SUBMIT});
    handoff_end();
}

static void add_wait(VkQueue queue, VkSemaphore semaphore, uint64_t value,
                     VkPipelineStageFlags2 stages)
{
    handoff_add((struct event){EVENT_WAIT, WAIT_FOLLOWS_SIGNAL, .after = stages_from(stages),
                               .object = semaphore_id(queue, semaphore), .value = value});
}

static void add_signal(uint64_t id, uint64_t value, VkPipelineStageFlags2 stages)
{
    handoff_add(
        (struct event){EVENT_SIGNAL, .before = stages_up_to(stages), .object = id, .value = value});
}

static void add_commands(VkCommandBuffer commands)
{
    const struct recording *recording = recording_of(commands);
    for (size_t i = 0; i < recording->count; i++)
        handoff_add(recording->steps[i]);
}

static void tell_fence(struct submission submission, VkFence fence)
{
    if (!fence)
        return;
    begin_batch(submission);
    add_signal(fence_id(submission.queue, fence), 0, ALL_COMMANDS);
    end_batch();
}

static uint64_t value_at(uint32_t index, uint32_t count, const uint64_t *values)
{
    return values && index < count ? values[index] : 0;
}

static void tell_batch(struct submission submission, const VkSubmitInfo *batch)
{
    static const VkTimelineSemaphoreSubmitInfo none;
    const VkTimelineSemaphoreSubmitInfo *values =
        FIND_STRUCT(batch->pNext, TIMELINE_SEMAPHORE_SUBMIT_INFO);
    values = values ? values : &none;
    begin_batch(submission);
    for (uint32_t i = 0; i < batch->waitSemaphoreCount; i++)
        add_wait(submission.queue, batch->pWaitSemaphores[i],
                 value_at(i, values->waitSemaphoreValueCount, values->pWaitSemaphoreValues),
                 batch->pWaitDstStageMask ? batch->pWaitDstStageMask[i] : ALL_COMMANDS);
    for (uint32_t i = 0; i < batch->commandBufferCount; i++)
        add_commands(batch->pCommandBuffers[i]);
    for (uint32_t i = 0; i < batch->signalSemaphoreCount; i++)
        add_signal(semaphore_id(submission.queue, batch->pSignalSemaphores[i]),
                   value_at(i, values->signalSemaphoreValueCount, values->pSignalSemaphoreValues),
                   ALL_COMMANDS);
    end_batch();
    for (uint32_t i = 0; i < batch->waitSemaphoreCount; i++)
        semaphore_awaited(submission.queue, batch->pWaitSemaphores[i]);
}

static void tell_batch2(struct submission submission, const VkSubmitInfo2 *batch)
{
    const VkSemaphoreSubmitInfo *waits = batch->pWaitSemaphoreInfos,
                                *signals = batch->pSignalSemaphoreInfos;
    begin_batch(submission);
    for (uint32_t i = 0; i < batch->waitSemaphoreInfoCount; i++)
        add_wait(submission.queue, waits[i].semaphore, waits[i].value, waits[i].stageMask);
    for (uint32_t i = 0; i < batch->commandBufferInfoCount; i++)
        add_commands(batch->pCommandBufferInfos[i].commandBuffer);
    for (uint32_t i = 0; i < batch->signalSemaphoreInfoCount; i++)
        add_signal(semaphore_id(submission.queue, signals[i].semaphore), signals[i].value,
                   signals[i].stageMask);
    end_batch();
    for (uint32_t i = 0; i < batch->waitSemaphoreInfoCount; i++)
        semaphore_awaited(submission.queue, waits[i].semaphore);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    struct submission submission = begin_submission(queue, "vkQueueSubmit");
    for (uint32_t i = 0; i < count; i++)
        tell_batch(submission, &batches[i]);
    tell_fence(submission, fence);
    return NEXT(queue).QueueSubmit(queue, count, batches, fence);
}

static VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence)
{
    struct submission submission = begin_submission(queue, "vkQueueSubmit2");
    for (uint32_t i = 0; i < count; i++)
        tell_batch2(submission, &batches[i]);
    tell_fence(submission, fence);
    return NEXT(queue).QueueSubmit2(queue, count, batches, fence);
}

static VkResult bind_sparse(VkQueue queue, uint32_t count, const VkBindSparseInfo *batches,
                            VkFence fence)
{
    struct submission submission = begin_submission(queue, "vkQueueBindSparse");
    tell_unseen("sparse buffers and images");
    for (uint32_t i = 0; i < count; i++)
        tell_batch(submission,
                   &(VkSubmitInfo){.pNext = batches[i].pNext,
                                   .waitSemaphoreCount = batches[i].waitSemaphoreCount,
                                   .pWaitSemaphores = batches[i].pWaitSemaphores,
                                   .signalSemaphoreCount = batches[i].signalSemaphoreCount,
                                   .pSignalSemaphores = batches[i].pSignalSemaphores});
    tell_fence(submission, fence);
    return NEXT(queue).QueueBindSparse(queue, count, batches, fence);
}

/* Without a queue, it is for all those of the device. */
static void begin_idle_wait(const char *call, uint64_t wait, const void *owner, VkQueue queue)
{
    uint32_t site = handoff_site(call);
    handoff_begin();
    handoff_add((struct event){EVENT_COMMAND, COMMAND_HOST_WAIT | COMMAND_AFTER_ALL, site,
                               .object = (uintptr_t)queue, .resource = wait,
                               .value = party_of(owner), .time = now()});
    end_batch();
}

/* It may block until its waits are over, though its return does not say that they are. */
static VkResult present(VkQueue queue, const VkPresentInfoKHR *info)
{
    struct submission submission = begin_submission(queue, "vkQueuePresentKHR");
    tell_batch(submission, &(VkSubmitInfo){.waitSemaphoreCount = info->waitSemaphoreCount,
                                           .pWaitSemaphores = info->pWaitSemaphores});
    const VkSwapchainPresentFenceInfoEXT *fences =
        FIND_STRUCT(info, SWAPCHAIN_PRESENT_FENCE_INFO_EXT);
    for (uint32_t i = 0; fences && i < fences->swapchainCount; i++)
        tell_fence(submission, fences->pFences[i]);
    uint64_t wait = (uintptr_t)&queue;
    begin_idle_wait("vkQueuePresentKHR", wait, queue, queue);
    VkResult result = NEXT(queue).QueuePresentKHR(queue, info);
    handoff_return(wait, false);
    return result;
}

static VkResult wait_for_queue(VkQueue queue)
{
    uint64_t wait = (uintptr_t)&queue;
    if (!RECALL(queue, QUEUE, (uintptr_t)queue))
        return NEXT(queue).QueueWaitIdle(queue);
    begin_idle_wait("vkQueueWaitIdle", wait, queue, queue);
    VkResult result = NEXT(queue).QueueWaitIdle(queue);
    handoff_return(wait, result == VK_SUCCESS);
    return result;
}

static VkResult wait_for_device(VkDevice device)
{
    uint64_t wait = (uintptr_t)&device;
    begin_idle_wait("vkDeviceWaitIdle", wait, device, NULL);
    VkResult result = NEXT(device).DeviceWaitIdle(device);
    handoff_return(wait, result == VK_SUCCESS);
    return result;
}

const struct layer_hook submit_hooks[] = {
    LAYER_HOOK(QueueSubmit, submit),
    LAYER_HOOK(QueueSubmit2, submit2),
    LAYER_HOOK(QueueBindSparse, bind_sparse),
    LAYER_HOOK(QueuePresentKHR, present),
    LAYER_HOOK(QueueWaitIdle, wait_for_queue),
    LAYER_HOOK(DeviceWaitIdle, wait_for_device),
    {0},
};
