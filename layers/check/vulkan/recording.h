/* What a command buffer will tell the judge each time that it is submitted. */
#pragma once

#include "layers/check/vulkan/memory.h"

enum {
    MOST_SETS = 32,
    MOST_VERTEX_BUFFERS = 32,
};

struct bound {
    VkPipeline pipeline;
    struct bound_set {
        VkDescriptorSet handle;
        uint32_t dynamic_offset; /* of all its dynamic descriptors, or UINT32_MAX if they differ */
        bool is_pushed;
    } sets[MOST_SETS];
    struct descriptor_set *pushed; /* from malloc() */
};

struct recording {
    struct object object;
    struct event *steps;
    size_t count, capacity;

    struct bound graphics, compute;
    VkBuffer index_buffer, vertex_buffers[MOST_VERTEX_BUFFERS];
    VkDeviceSize index_offset, vertex_offsets[MOST_VERTEX_BUFFERS];
    VkRenderPass pass;
};

struct recording *recording_of(VkCommandBuffer commands);
/* NULL for a kind of pipeline that is not followed. */
struct bound *bound_at(VkCommandBuffer commands, VkPipelineBindPoint point);

void record_barrier(VkCommandBuffer commands, VkPipelineStageFlags2 source,
                    VkPipelineStageFlags2 destination);
/* These two do nothing unless the target is shared. `call` is a literal. */
void record_step(VkCommandBuffer commands, const char *call, struct event step,
                 struct target target);
void record_use(VkCommandBuffer commands, const char *call, VkPipelineStageFlags2 stages,
                enum step_flag flags, struct target target);
