/* Recording compute work and copies on buffers. Each is followed by a full barrier. */
#pragma once

#include "shared/vulkan/memory.h"

enum buffer_task {
    TASK_FILL,
    TASK_TRANSFORM,
    TASK_GATHER
};

/* The push constants of kernels/interop/buffer.comp. */
struct buffer_job {
    struct pattern pattern;
    struct transform transform;
    uint32_t task;
    uint32_t first;
    uint32_t count;
    uint32_t position;
};

/* Binds `pipeline`, with these ranges as its two storage buffers. */
VkCommandBuffer vulkan_bind_buffers(struct vulkan_session *session, VkPipeline pipeline,
                                    VkDescriptorBufferInfo first, VkDescriptorBufferInfo second);

/* Runs the task over the access's range of `subject`. Only TASK_GATHER uses `staging`. */
void vulkan_run_task(enum buffer_task task, const struct vulkan_memory *subject,
                     const struct access *access, const struct vulkan_memory *staging);
void vulkan_copy(const struct vulkan_memory *source, const struct vulkan_memory *target,
                 VkBufferCopy range);
