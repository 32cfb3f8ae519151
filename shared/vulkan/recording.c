#include "shared/vulkan/recording.h"

enum {
    SET_LIMIT = 2048,
    SETS_PER_STEP = 4
};

void vulkan_create_pools(struct vulkan_session *session)
{
    struct vulkan_recording *recording = &session->recording;
    const VkCommandPoolCreateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                              .queueFamilyIndex = session->family};
    VK_OK(vkCreateCommandPool(session->device, &commands, NULL, &recording->command_pool));

    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SET_LIMIT * 2},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SET_LIMIT},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, SET_LIMIT},
    };
    const VkDescriptorPoolCreateInfo sets = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = SET_LIMIT,
                                             .poolSizeCount = COUNT_OF(sizes),
                                             .pPoolSizes = sizes};
    VK_OK(vkCreateDescriptorPool(session->device, &sets, NULL, &recording->descriptor_pool));
}

static VkCommandBuffer begin_commands(struct vulkan_session *session)
{
    struct vulkan_recording *recording = &session->recording;
    VkCommandBuffer *spare = &recording->spare[recording->spare_used++];
    const VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = recording->command_pool,
        .commandBufferCount = 1,
    };
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!*spare)
        VK_OK(vkAllocateCommandBuffers(session->device, &allocation, spare));
    VK_OK(vkBeginCommandBuffer(*spare, &begin));
    return *spare;
}

VkCommandBuffer vulkan_record(struct vulkan_session *session)
{
    struct vulkan_recording *recording = &session->recording;
    if (recording->sets_used + SETS_PER_STEP > SET_LIMIT ||
        recording->spare_used == COUNT_OF(recording->spare))
        vulkan_drain(session);
    if (!recording->commands)
        recording->commands = begin_commands(session);
    return recording->commands;
}

VkDescriptorSet vulkan_descriptor_set(struct vulkan_session *session, VkDescriptorSetLayout layout)
{
    const VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = session->recording.descriptor_pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &layout,
    };
    VkDescriptorSet set;
    VK_OK(vkAllocateDescriptorSets(session->device, &info, &set));
    session->recording.sets_used++;
    return set;
}

void vulkan_barrier(VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask =
            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}

void vulkan_submit(struct vulkan_session *session, const struct vulkan_semaphores *signals,
                   VkFence fence)
{
    static const struct vulkan_semaphores none;
    struct vulkan_recording *recording = &session->recording;
    const struct vulkan_semaphores waits = recording->waits;
    VkCommandBuffer commands = recording->commands;
    if (!signals)
        signals = &none;
    if (!commands && waits.count == 0 && signals->count == 0 && !fence)
        return;
    recording->waits = none;
    recording->commands = VK_NULL_HANDLE;

    VkPipelineStageFlags stages[STEP_OBJECTS];
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = waits.count,
        .pWaitSemaphoreValues = waits.values,
        .signalSemaphoreValueCount = signals->count,
        .pSignalSemaphoreValues = signals->values,
    };
    const VkSubmitInfo submission = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = waits.any_timeline || signals->any_timeline ? &values : NULL,
        .waitSemaphoreCount = waits.count,
        .pWaitSemaphores = waits.objects,
        .pWaitDstStageMask = stages,
        .commandBufferCount = commands ? 1 : 0,
        .pCommandBuffers = &commands,
        .signalSemaphoreCount = signals->count,
        .pSignalSemaphores = signals->objects,
    };
    if (commands)
        VK_OK(vkEndCommandBuffer(commands));
    VK_OK(vkQueueSubmit(session->queue, 1, &submission, fence));
}

void vulkan_drain(struct vulkan_session *session)
{
    struct vulkan_recording *recording = &session->recording;
    vulkan_submit(session, NULL, VK_NULL_HANDLE);
    VK_OK(vkQueueWaitIdle(session->queue));
    if (recording->spare_used > 0) {
        VK_OK(vkResetCommandPool(session->device, recording->command_pool, 0));
        VK_OK(vkResetDescriptorPool(session->device, recording->descriptor_pool, 0));
    }
    recording->spare_used = 0;
    recording->sets_used = 0;
}

void vulkan_flush(const struct step *step)
{
    if (vulkan_session_is_open(step))
        vulkan_submit(vulkan_session(step), NULL, VK_NULL_HANDLE);
}

void vulkan_finish(const struct step *step)
{
    if (vulkan_session_is_open(step))
        vulkan_drain(vulkan_session(step));
}
