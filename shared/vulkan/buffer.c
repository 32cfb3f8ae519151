#include "shared/vulkan/buffer.h"

#include <sys/param.h>

#include "shared/vulkan/recording.h"

enum {
    GROUP_SIZE = 128,
    MOST_GROUPS = 8192,
    /* The largest alignment that a device may demand of a storage buffer's offset. */
    BINDING_ALIGNMENT = 256,
};

enum buffer_task {
    TASK_FILL,
    TASK_TRANSFORM,
    TASK_GATHER
};

/* The push constants of kernels/interop/buffer.comp. */
struct buffer_job {
    struct pattern pattern;
    struct transform transform;
    struct word_mask mask;
    uint32_t task;
    uint32_t first;
    uint32_t count;
    uint32_t position;
};

VkCommandBuffer vulkan_bind_buffers(struct vulkan_session *session, VkPipeline pipeline,
                                    VkDescriptorBufferInfo first, VkDescriptorBufferInfo second)
{
    VkCommandBuffer commands = vulkan_record(session);
    const VkDescriptorBufferInfo ranges[] = {first, second};
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = vulkan_descriptor_set(session, session->buffer_set_layout),
        .descriptorCount = COUNT_OF(ranges),
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .pBufferInfo = ranges,
    };
    vkUpdateDescriptorSets(session->device, 1, &write, 0, NULL);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, session->buffer_layout, 0, 1,
                            &write.dstSet, 0, NULL);
    return commands;
}

static void run(struct buffer_job job, const struct vulkan_memory *subject,
                const struct access *access, const struct vulkan_memory *staging)
{
    struct vulkan_session *session = subject->session;
    uint64_t lead_in = access->offset % BINDING_ALIGNMENT;
    job.first = lead_in / 4;
    job.count = howmany(access->size, 4);
    job.position = access->position / 4;
    VkDescriptorBufferInfo range = {subject->buffer, access->offset - lead_in,
                                    lead_in + roundup(access->size, 4)};
    VkCommandBuffer commands = vulkan_bind_buffers(
        session, session->buffer_pipeline, range,
        staging ? (VkDescriptorBufferInfo){staging->buffer, 0, VK_WHOLE_SIZE} : range);
    vkCmdPushConstants(commands, session->buffer_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof job,
                       &job);
    vkCmdDispatch(commands, MIN(howmany(job.count, GROUP_SIZE), MOST_GROUPS), 1, 1);
    vulkan_barrier(commands);
}

void vulkan_fill(const struct vulkan_memory *target, const struct access *access,
                 struct word_mask mask)
{
    run((struct buffer_job){.task = TASK_FILL, .pattern = access->content.current, .mask = mask},
        target, access, NULL);
}

void vulkan_transform_words(const struct vulkan_memory *target, const struct access *access)
{
    run((struct buffer_job){.task = TASK_TRANSFORM, .transform = access->transform}, target, access,
        NULL);
}

void vulkan_gather(const struct vulkan_memory *source, const struct access *access,
                   const struct vulkan_memory *staging)
{
    run((struct buffer_job){.task = TASK_GATHER}, source, access, staging);
}

void vulkan_copy(const struct vulkan_memory *source, const struct vulkan_memory *target,
                 VkBufferCopy range)
{
    VkCommandBuffer commands = vulkan_record(source->session);
    vkCmdCopyBuffer(commands, source->buffer, target->buffer, 1, &range);
    vulkan_barrier(commands);
}
