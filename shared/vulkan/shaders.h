/* The pipelines of kernels/interop/. All have one layout, and each is made at its first use. */
#pragma once

#include "shared/vulkan/session.h"

void vulkan_create_shader_layout(struct vulkan_session *session);
void vulkan_destroy_shaders(struct vulkan_session *session);

/* `shader` names an embedded file. */
VkPipeline vulkan_compute_pipeline(struct vulkan_session *session, const char *shader);

struct vulkan_drawing {
    const char *vertex_shader, *fragment_shader;
    bool points;         /* or else triangles */
    bool reads_vertices; /* one word each */
    VkFormat format;
    bool depth; /* the attachment holds that, and no colour */
    VkSampleCountFlagBits samples;
    bool resolves;
    VkRenderPass pass; /* null for dynamic rendering */
};
/* The viewport and the scissor are dynamic. */
VkPipeline vulkan_graphics_pipeline(struct vulkan_session *session,
                                    const struct vulkan_drawing *drawing);

/* What a shader is given. The bindings are numbered in this order, and any may be left out. */
struct vulkan_arguments {
    VkDescriptorBufferInfo subject, staging, uniform;
    VkDescriptorImageInfo stored, sampled;
    const void *job; /* the push constants: up to 128 bytes */
    uint32_t job_size;
};
#define JOB(constants) .job = &(constants), .job_size = sizeof(constants)

void vulkan_bind_shaders(struct vulkan_session *session, VkCommandBuffer commands,
                         VkPipelineBindPoint point, VkPipeline pipeline,
                         const struct vulkan_arguments *arguments);
void vulkan_bind_compute(struct vulkan_session *session, VkCommandBuffer commands,
                         const char *shader, const struct vulkan_arguments *arguments);
