#include "shared/vulkan/submission.h"

enum {
    BATCH_COUNT_LIMIT = COMMAND_BUFFERS_PER_CALL + 2
};

/* Each batch has at most one command buffer. */
typedef void submitter(const struct vulkan_session *session, const struct vulkan_work *batches,
                       uint32_t count, VkFence fence);

static void submit_1(const struct vulkan_session *session, const struct vulkan_work *batches,
                     uint32_t count, VkFence fence)
{
    VkPipelineStageFlags stages[STEP_OBJECTS];
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkTimelineSemaphoreSubmitInfo values[BATCH_COUNT_LIMIT];
    VkSubmitInfo infos[BATCH_COUNT_LIMIT];
    for (uint32_t i = 0; i < count; i++) {
        const struct vulkan_semaphores *waits = &batches[i].waits, *signals = &batches[i].signals;
        values[i] = (VkTimelineSemaphoreSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
            .waitSemaphoreValueCount = waits->count,
            .pWaitSemaphoreValues = waits->values,
            .signalSemaphoreValueCount = signals->count,
            .pSignalSemaphoreValues = signals->values,
        };
        infos[i] = (VkSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
            .pNext = waits->any_timeline || signals->any_timeline ? &values[i] : NULL,
            .waitSemaphoreCount = waits->count,
            .pWaitSemaphores = waits->objects,
            .pWaitDstStageMask = stages,
            .commandBufferCount = batches[i].command_count,
            .pCommandBuffers = batches[i].commands,
            .signalSemaphoreCount = signals->count,
            .pSignalSemaphores = signals->objects,
        };
    }
    VK_OK(vkQueueSubmit(session->recording.queue->handle, count, count ? infos : NULL, fence));
}

static const VkSemaphoreSubmitInfo *describe_semaphores(VkSemaphoreSubmitInfo *infos,
                                                        const struct vulkan_semaphores *list)
{
    for (uint32_t i = 0; i < list->count; i++)
        infos[i] = (VkSemaphoreSubmitInfo){.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                           .semaphore = list->objects[i],
                                           .value = list->values[i],
                                           .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    return infos;
}

static void submit_2(const struct vulkan_session *session, const struct vulkan_work *batches,
                     uint32_t count, VkFence fence)
{
    /* Only one batch has waits, and only one has signals. */
    VkSemaphoreSubmitInfo waits[STEP_OBJECTS], signals[STEP_OBJECTS];
    VkCommandBufferSubmitInfo commands[BATCH_COUNT_LIMIT];
    VkSubmitInfo2 infos[BATCH_COUNT_LIMIT];
    for (uint32_t i = 0; i < count; i++) {
        const struct vulkan_work *batch = &batches[i];
        commands[i] = (VkCommandBufferSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
            .commandBuffer = batch->command_count ? *batch->commands : VK_NULL_HANDLE,
        };
        infos[i] = (VkSubmitInfo2){
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
            .waitSemaphoreInfoCount = batch->waits.count,
            .pWaitSemaphoreInfos = describe_semaphores(waits, &batch->waits),
            .commandBufferInfoCount = batch->command_count,
            .pCommandBufferInfos = &commands[i],
            .signalSemaphoreInfoCount = batch->signals.count,
            .pSignalSemaphoreInfos = describe_semaphores(signals, &batch->signals),
        };
    }
    VK_OK(session->khr.vkQueueSubmit2KHR(session->recording.queue->handle, count,
                                         count ? infos : NULL, fence));
}

static uint32_t split(const struct vulkan_work *work, struct vulkan_work *batches)
{
    uint32_t count = 0;
    if (work->waits.count > 0)
        batches[count++] = (struct vulkan_work){.waits = work->waits};
    for (uint32_t i = 0; i < work->command_count; i++)
        batches[count++] = (struct vulkan_work){.command_count = 1, .commands = &work->commands[i]};
    if (work->signals.count > 0)
        batches[count++] = (struct vulkan_work){.signals = work->signals};
    return count;
}

void vulkan_submit_work(const struct vulkan_session *session, const struct vulkan_work *work,
                        VkFence fence)
{
    submitter *submit = session->habits.submit == FORM_2 ? submit_2 : submit_1;
    if (session->habits.batches == BATCHES_ONE) {
        submit(session, work, 1, fence);
        return;
    }
    struct vulkan_work batches[BATCH_COUNT_LIMIT];
    uint32_t count = split(work, batches);
    if (session->habits.batches == BATCHES_SEVERAL) {
        submit(session, batches, count, fence);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        submit(session, &batches[i], 1, VK_NULL_HANDLE);
    if (fence)
        submit(session, NULL, 0, fence);
}
