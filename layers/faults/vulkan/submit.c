/* Faults in the waits and signals of vkQueueSubmit and vkQueueSubmit2. */
#include <pthread.h>
#include <stdlib.h>

#include "layers/faults/vulkan/faults.h"

enum {
    MAX_LISTED = 64,
    MAX_HELD = 64
};

/*
 * A driver may have only one queue, so a signal cannot be sent round earlier work. The work is held
 * back instead, until a signal has gone ahead of it or anything looks for its results.
 */
static struct held_work {
    VkQueue queue;
    VkFence fence;
    uint32_t count;
    VkCommandBuffer commands[MAX_LISTED];
} held[MAX_HELD];
static size_t held_count;
static pthread_mutex_t held_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void submit_commands(VkQueue queue, uint32_t count, const VkCommandBuffer *commands,
                            VkFence fence)
{
    VkSubmitInfo batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = count,
                          .pCommandBuffers = commands};
    NEXT(queue).QueueSubmit(queue, 1, &batch, fence);
}

void submit_held_work(void)
{
    pthread_mutex_lock(&held_lock);
    for (size_t i = 0; i < held_count; i++)
        submit_commands(held[i].queue, held[i].count, held[i].commands, held[i].fence);
    held_count = 0;
    pthread_mutex_unlock(&held_lock);
}

static void hold_work(VkQueue queue, const VkSubmitInfo *batch, VkFence fence)
{
    pthread_mutex_lock(&held_lock);
    if (held_count == MAX_HELD)
        submit_held_work();
    struct held_work *work = &held[held_count++];
    *work = (struct held_work){queue, fence, batch->commandBufferCount};
    for (uint32_t i = 0; i < work->count; i++)
        work->commands[i] = batch->pCommandBuffers[i];
    pthread_mutex_unlock(&held_lock);
}

struct operations {
    uint32_t count;
    VkSemaphore semaphores[MAX_LISTED];
    uint64_t values[MAX_LISTED];
    VkPipelineStageFlags stages[MAX_LISTED];
};

static void append(struct operations *list, VkSemaphore semaphore, uint64_t value,
                   VkPipelineStageFlags stages)
{
    list->semaphores[list->count] = semaphore;
    list->values[list->count] = value;
    list->stages[list->count++] = stages;
}

/* Returns whether the wait is kept, perhaps with another value. */
static bool keeps_wait(struct sync *sync, uint32_t position, uint64_t *value)
{
    semaphore_awaited(sync, *value);
    if (position > 0 && INJECT(vk_wait_first_only))
        return false;
    if (sync->timeline) {
        if (*value > 0 && INJECT(vk_timeline_wait_off_by_one))
            --*value;
        return true;
    }
    return !INJECT(vk_wait_skipped) && !INJECT_EVERY(SOMETIMES, vk_wait_skipped_sometimes) &&
           !(sync->waits++ > 0 && INJECT(vk_wait_skipped_on_reuse));
}

static bool keeps_signal(VkQueue queue, const struct sync *sync, uint32_t position, uint64_t value)
{
    if (position > 0 && INJECT(vk_signal_first_only))
        return false;
    if (!sync->timeline)
        return !(sync->imported && INJECT(vk_signal_lost_on_import));
    if (!INJECT(vk_timeline_signal_early))
        return true;
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL,
                                  (VkSemaphore)sync->record.key, value};
    NEXT(queue).SignalSemaphore(layer_device_of(queue)->handle, &info);
    return false;
}

static void choose_waits(const VkSubmitInfo *batch, struct operations *waits)
{
    const VkTimelineSemaphoreSubmitInfo *values = batch->pNext;
    for (uint32_t i = 0, shared = 0; i < batch->waitSemaphoreCount; i++) {
        struct sync *sync = shared_semaphore(batch->pWaitSemaphores[i]);
        uint64_t value =
            values && i < values->waitSemaphoreValueCount ? values->pWaitSemaphoreValues[i] : 0;
        if (!sync || keeps_wait(sync, shared++, &value))
            append(waits, batch->pWaitSemaphores[i], value, batch->pWaitDstStageMask[i]);
    }
}

static bool only_waits(const VkSubmitInfo *batch)
{
    return batch->waitSemaphoreCount && !batch->commandBufferCount;
}

static void choose_signals(VkQueue queue, const VkSubmitInfo *batch, struct operations *signals,
                           struct operations *early)
{
    const VkTimelineSemaphoreSubmitInfo *values = batch->pNext;
    for (uint32_t i = 0, shared = 0; i < batch->signalSemaphoreCount; i++) {
        const struct sync *sync = shared_semaphore(batch->pSignalSemaphores[i]);
        uint64_t value =
            values && i < values->signalSemaphoreValueCount ? values->pSignalSemaphoreValues[i] : 0;
        if (sync && !sync->timeline &&
            (INJECT(vk_signal_early) ||
             (only_waits(batch) && INJECT(vk_empty_submit_signals_early))))
            append(early, batch->pSignalSemaphores[i], value, 0);
        else if (!sync || keeps_signal(queue, sync, shared++, value))
            append(signals, batch->pSignalSemaphores[i], value, 0);
    }
}

/* The commands of `batch` between other waits and signals than its own. */
static VkSubmitInfo between(const struct operations *waits, VkSubmitInfo batch,
                            const struct operations *signals, VkTimelineSemaphoreSubmitInfo *values)
{
    *values = (VkTimelineSemaphoreSubmitInfo){VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                              NULL,
                                              waits->count,
                                              waits->values,
                                              signals->count,
                                              signals->values};
    batch.pNext = batch.pNext ? values : NULL;
    batch.waitSemaphoreCount = waits->count;
    batch.pWaitSemaphores = waits->semaphores;
    batch.pWaitDstStageMask = waits->stages;
    batch.signalSemaphoreCount = signals->count;
    batch.pSignalSemaphores = signals->semaphores;
    return batch;
}

static VkResult submit_between(VkQueue queue, const struct operations *waits, VkSubmitInfo batch,
                               const struct operations *signals, VkFence fence)
{
    VkTimelineSemaphoreSubmitInfo values;
    batch = between(waits, batch, signals, &values);
    return NEXT(queue).QueueSubmit(queue, 1, &batch, fence);
}

static bool is_editable(const VkSubmitInfo *batch)
{
    const VkBaseInStructure *chain = batch->pNext;
    if (chain && (chain->sType != VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO || chain->pNext))
        return false;
    return batch->waitSemaphoreCount <= MAX_LISTED && batch->commandBufferCount <= MAX_LISTED &&
           batch->signalSemaphoreCount <= MAX_LISTED;
}

static bool holds_work_back(void)
{
    return SELECTED(vk_signal_early) || SELECTED(vk_fence_signal_early) ||
           SELECTED(vk_batchless_fence_early);
}

static VkResult submit_batch(VkQueue queue, const VkSubmitInfo *batch, VkFence fence)
{
    if (!is_editable(batch)) {
        submit_held_work();
        return NEXT(queue).QueueSubmit(queue, 1, batch, fence);
    }
    if (holds_work_back() && !batch->waitSemaphoreCount && !batch->signalSemaphoreCount &&
        !shared_fence(fence)) {
        hold_work(queue, batch, fence);
        return VK_SUCCESS;
    }
    struct operations waits = {0}, signals = {0}, early = {0};
    choose_waits(batch, &waits);
    choose_signals(queue, batch, &signals, &early);
    if (early.count)
        submit_between(queue, &(struct operations){0}, (VkSubmitInfo){batch->sType}, &early,
                       VK_NULL_HANDLE);
    submit_held_work();
    return submit_between(queue, &waits, *batch, &signals, fence);
}

/* A batch that only waits, and that the rest of its call is to overtake. */
static bool is_overtaken(const VkSubmitInfo *batches, uint32_t count)
{
    return count > 1 && batches->waitSemaphoreCount && !batches->commandBufferCount &&
           !batches->signalSemaphoreCount && shared_semaphore(batches->pWaitSemaphores[0]) &&
           INJECT(vk_wait_holds_own_batch);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    slow_down();
    bool fence_is_early =
        shared_fence(fence) &&
        (INJECT(vk_fence_signal_early) || (count == 0 && INJECT(vk_batchless_fence_early)) ||
         (count == 1 && only_waits(batches) && INJECT(vk_empty_submit_fence_early)));
    if (fence_is_early) {
        submit_commands(queue, 0, NULL, fence);
        fence = VK_NULL_HANDLE;
    }
    VkResult result = VK_SUCCESS;
    uint32_t first = is_overtaken(batches, count);
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = submit_batch(queue, &batches[(first + i) % count],
                              i + 1 == count ? fence : VK_NULL_HANDLE);
    if (count == 0 && fence && holds_work_back()) {
        hold_work(queue, &(VkSubmitInfo){0}, fence);
        return VK_SUCCESS;
    }
    if (count == 0 || fence_is_early)
        submit_held_work();
    return count == 0 ? NEXT(queue).QueueSubmit(queue, 0, NULL, fence) : result;
}

/* A batch of the second form, said in the first. Wider stages than it had are always right. */
struct first_form {
    struct operations waits, signals;
    VkTimelineSemaphoreSubmitInfo values;
    VkCommandBuffer commands[MAX_LISTED];
};

static bool is_translatable(const VkSubmitInfo2 *batch)
{
    return !batch->pNext && !batch->flags && batch->waitSemaphoreInfoCount <= MAX_LISTED &&
           batch->commandBufferInfoCount <= MAX_LISTED &&
           batch->signalSemaphoreInfoCount <= MAX_LISTED;
}

static VkSubmitInfo translate(const VkSubmitInfo2 *batch, struct first_form *to)
{
    const VkSemaphoreSubmitInfo *waits = batch->pWaitSemaphoreInfos,
                                *signals = batch->pSignalSemaphoreInfos;
    for (uint32_t i = 0; i < batch->waitSemaphoreInfoCount; i++)
        if (!(shared_semaphore(waits[i].semaphore) && INJECT(vk_submit2_wait_skipped)))
            append(&to->waits, waits[i].semaphore, waits[i].value,
                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    for (uint32_t i = 0; i < batch->commandBufferInfoCount; i++)
        to->commands[i] = batch->pCommandBufferInfos[i].commandBuffer;
    for (uint32_t i = 0; i < batch->signalSemaphoreInfoCount; i++)
        append(&to->signals, signals[i].semaphore, signals[i].value, 0);
    const VkSubmitInfo commands = {VK_STRUCTURE_TYPE_SUBMIT_INFO, &to->values,
                                   .commandBufferCount = batch->commandBufferInfoCount,
                                   .pCommandBuffers = to->commands};
    return between(&to->waits, commands, &to->signals, &to->values);
}

/* So that every fault acts on both forms. */
static VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!is_translatable(&batches[i])) {
            submit_held_work();
            return NEXT(queue).QueueSubmit2(queue, count, batches, fence);
        }
    }
    struct first_form *parts = allocated(calloc(count + 1, sizeof *parts));
    VkSubmitInfo *translated = allocated(calloc(count + 1, sizeof *translated));
    for (uint32_t i = 0; i < count; i++)
        translated[i] = translate(&batches[i], &parts[i]);
    VkResult result = submit(queue, count, translated, fence);
    free(translated);
    free(parts);
    return result;
}

static VkResult wait_for_queue(VkQueue queue)
{
    submit_held_work();
    VkResult result = NEXT(queue).QueueWaitIdle(queue);
    compress_exported_images(layer_device_of(queue)->handle);
    return result;
}

static VkResult wait_for_device(VkDevice device)
{
    submit_held_work();
    return NEXT(device).DeviceWaitIdle(device);
}

const struct layer_hook submit_hooks[] = {
    LAYER_HOOK(QueueSubmit, submit),
    LAYER_HOOK(QueueSubmit2, submit2),
    LAYER_HOOK(QueueWaitIdle, wait_for_queue),
    LAYER_HOOK(DeviceWaitIdle, wait_for_device),
    {0},
};
