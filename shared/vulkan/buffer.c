#include "shared/vulkan/buffer.h"

#include <sys/param.h>

#include "shared/vulkan/shaders.h"

enum {
    GROUP_SIZE = 128,
    MOST_GROUPS = 8192,
    /* The largest alignment that a device may demand of a descriptor's offset. */
    BINDING_ALIGNMENT = 256,
};

/* The push constants of kernels/interop/buffer.comp. */
struct buffer_job {
    struct pattern pattern;
    struct transform transform;
    struct word_mask mask;
    uint32_t first;
    uint32_t count;
    uint32_t position;
};

VkDescriptorBufferInfo vulkan_bound_range(const struct vulkan_memory *buffer,
                                          const struct access *access, uint32_t *lead_in)
{
    *lead_in = access->offset % BINDING_ALIGNMENT;
    return (VkDescriptorBufferInfo){buffer->buffer, access->offset - *lead_in,
                                    *lead_in + roundup(access->size, 4)};
}

struct vulkan_touch vulkan_shader_writes(struct vulkan_memory *staging)
{
    return (struct vulkan_touch){staging, BUFFER_USE(COMPUTE_SHADER, SHADER_STORAGE_WRITE)};
}

struct vulkan_touch vulkan_copy_reads(struct vulkan_memory *staging)
{
    return (struct vulkan_touch){staging, BUFFER_USE(COPY, TRANSFER_READ)};
}

struct vulkan_touch vulkan_copy_writes(struct vulkan_memory *staging)
{
    return (struct vulkan_touch){staging, BUFFER_USE(COPY, TRANSFER_WRITE)};
}

static void run(const char *shader, struct buffer_job job, struct vulkan_touch subject,
                const struct access *access, struct vulkan_memory *staging)
{
    uint32_t lead_in;
    struct vulkan_arguments arguments = {vulkan_bound_range(subject.memory, access, &lead_in),
                                         JOB(job)};
    if (staging)
        arguments.staging = WHOLE_BUFFER(staging);
    job.first = lead_in / 4;
    job.count = howmany(access->size, 4);
    job.position = access->position / 4;
    VkCommandBuffer commands =
        vulkan_begin_command(subject, staging ? vulkan_shader_writes(staging) : NOTHING_ELSE);
    vulkan_bind_compute(subject.memory->session, commands, shader, &arguments);
    vkCmdDispatch(commands, MIN(howmany(job.count, GROUP_SIZE), MOST_GROUPS), 1, 1);
}

void vulkan_fill(struct vulkan_touch target, const struct access *access, struct word_mask mask)
{
    run("interop/buffer.comp FILL",
        (struct buffer_job){.pattern = access->content.current, .mask = mask}, target, access,
        NULL);
}

void vulkan_transform_words(struct vulkan_touch target, const struct access *access)
{
    run("interop/buffer.comp TRANSFORM", (struct buffer_job){.transform = access->transform},
        target, access, NULL);
}

void vulkan_gather(struct vulkan_touch source, const struct access *access,
                   struct vulkan_memory *staging)
{
    run("interop/buffer.comp GATHER", (struct buffer_job){0}, source, access, staging);
}

void vulkan_copy(struct vulkan_touch source, struct vulkan_touch target, VkBufferCopy range)
{
    vkCmdCopyBuffer(vulkan_begin_command(source, target), source.memory->buffer,
                    target.memory->buffer, 1, &range);
}
