#include "shared/vulkan/recording.h"

#include "shared/vulkan/submission.h"

enum {
    SET_LIMIT = 2048
};

void vulkan_create_pools(struct vulkan_session *session)
{
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SET_LIMIT * 2},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, SET_LIMIT},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SET_LIMIT},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, SET_LIMIT},
    };
    const VkDescriptorPoolCreateInfo sets = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = SET_LIMIT,
                                             .poolSizeCount = COUNT_OF(sizes),
                                             .pPoolSizes = sizes};
    VK_OK(
        vkCreateDescriptorPool(session->device, &sets, NULL, &session->recording.descriptor_pool));
    session->recording.queue = &session->queues[FAMILY_GRAPHICS];
}

void vulkan_destroy_pools(struct vulkan_session *session)
{
    for (enum queue_family family = 0; family < FAMILY_COUNT; family++)
        VK_DESTROY(session, vkDestroyCommandPool, session->queues[family].command_pool);
    VK_DESTROY(session, vkDestroyDescriptorPool, session->recording.descriptor_pool);
    VK_DESTROY(session, vkDestroySemaphore, session->recording.to_shaders);
    VK_DESTROY(session, vkDestroySemaphore, session->recording.from_shaders);
}

static VkCommandBuffer begin_commands(struct vulkan_session *session)
{
    struct vulkan_queue *queue = session->recording.queue;
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = queue->family.index};
    if (!queue->command_pool)
        VK_OK(vkCreateCommandPool(session->device, &pool, NULL, &queue->command_pool));

    VkCommandBuffer *spare = &queue->spare[session->recording.spare_used++];
    const VkCommandBufferAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = queue->command_pool,
        .commandBufferCount = 1,
    };
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (!*spare)
        VK_OK(vkAllocateCommandBuffers(session->device, &allocation, spare));
    VK_OK(vkBeginCommandBuffer(*spare, &begin));
    return *spare;
}

static void end_commands(const struct vulkan_recording *recording)
{
    if (recording->command_count > 0)
        VK_OK(vkEndCommandBuffer(recording->commands[recording->command_count - 1]));
}

VkCommandBuffer vulkan_record(struct vulkan_session *session)
{
    struct vulkan_recording *recording = &session->recording;
    if (recording->sets_used == SET_LIMIT || recording->spare_used == COMMAND_BUFFER_LIMIT ||
        recording->passes_used == PASS_LIMIT)
        vulkan_drain(session);
    uint32_t most = session->habits.batches == BATCHES_ONE ? 1 : COMMAND_BUFFERS_PER_CALL;
    if (recording->command_count < most) {
        end_commands(recording);
        VkCommandBuffer commands = begin_commands(session);
        recording->commands[recording->command_count++] = commands;
    }
    return recording->commands[recording->command_count - 1];
}

VkDescriptorSet vulkan_descriptor_set(struct vulkan_session *session)
{
    const VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = session->recording.descriptor_pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &session->shaders.set_layout,
    };
    VkDescriptorSet set;
    VK_OK(vkAllocateDescriptorSets(session->device, &info, &set));
    session->recording.sets_used++;
    return set;
}

static void continue_on(struct vulkan_session *session, enum queue_family family, VkSemaphore *link)
{
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    if (!*link)
        VK_OK(vkCreateSemaphore(session->device, &info, NULL, link));
    const struct vulkan_semaphores only_link = {1, {*link}};
    vulkan_submit(session, &only_link, VK_NULL_HANDLE);
    session->recording.queue = &session->queues[family];
    session->recording.waits = only_link;
}

void vulkan_begin_shader_work(struct vulkan_session *session)
{
    if (session->habits.family == FAMILY_TRANSFER)
        continue_on(session, FAMILY_GRAPHICS, &session->recording.to_shaders);
}

void vulkan_end_shader_work(struct vulkan_session *session)
{
    if (session->habits.family == FAMILY_TRANSFER)
        continue_on(session, FAMILY_TRANSFER, &session->recording.from_shaders);
}

void vulkan_submit(struct vulkan_session *session, const struct vulkan_semaphores *signals,
                   VkFence fence)
{
    struct vulkan_recording *recording = &session->recording;
    const struct vulkan_work work = {recording->waits, recording->command_count,
                                     recording->commands,
                                     signals ? *signals : (struct vulkan_semaphores){0}};
    if (work.waits.count == 0 && work.command_count == 0 && work.signals.count == 0 && !fence)
        return;
    end_commands(recording);
    recording->waits = (struct vulkan_semaphores){0};
    recording->command_count = 0;
    recording->queue->busy = true;
    vulkan_submit_work(session, &work, fence);
}

static void recycle(struct vulkan_session *session)
{
    struct vulkan_recording *recording = &session->recording;
    for (struct vulkan_queue *queue = session->queues; queue < session->queues + FAMILY_COUNT;
         queue++)
        if (queue->command_pool)
            VK_OK(vkResetCommandPool(session->device, queue->command_pool, 0));
    VK_OK(vkResetDescriptorPool(session->device, recording->descriptor_pool, 0));
    for (uint32_t i = 0; i < recording->passes_used; i++) {
        VK_DESTROY(session, vkDestroyFramebuffer, recording->passes[i].framebuffer);
        VK_DESTROY(session, vkDestroyRenderPass, recording->passes[i].pass);
    }
    recording->spare_used = recording->sets_used = recording->passes_used = 0;
}

void vulkan_drain(struct vulkan_session *session)
{
    vulkan_submit(session, NULL, VK_NULL_HANDLE);
    for (struct vulkan_queue *queue = session->queues; queue < session->queues + FAMILY_COUNT;
         queue++) {
        if (queue->busy)
            VK_OK(vkQueueWaitIdle(queue->handle));
        queue->busy = false;
    }
    if (session->recording.spare_used > 0)
        recycle(session);
}

static bool has_what_it_takes(const struct vulkan_session *session, const struct habits *habits)
{
    bool second_forms = habits->submit == FORM_2 || habits->barrier == FORM_2;
    return session->queues[habits->family].handle &&
           (!second_forms || session->khr.vkQueueSubmit2KHR) &&
           (habits->rendering != RENDERING_DYNAMIC || session->khr.vkCmdBeginRenderingKHR);
}

void vulkan_adopt_habits(const struct step *step)
{
    if (!vulkan_session_is_open(step) && habits_are_default(&step->habits))
        return;
    struct vulkan_session *session = vulkan_session(step);
    if (!has_what_it_takes(session, &step->habits))
        suite_error("the script asked for a habit that the Vulkan device does not advertise");
    vulkan_drain(session);
    session->habits = step->habits;
    session->recording.queue = &session->queues[step->habits.family];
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
