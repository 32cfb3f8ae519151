/* Recording compute work and copies on buffers. Each is followed by a full barrier. */
#pragma once

#include "shared/vulkan/memory.h"

/* Binds `pipeline`, with these ranges as its two storage buffers. */
VkCommandBuffer vulkan_bind_buffers(struct vulkan_session *session, VkPipeline pipeline,
                                    VkDescriptorBufferInfo first, VkDescriptorBufferInfo second);

/* Shaders over the access's range of a buffer. */
void vulkan_fill(const struct vulkan_memory *target, const struct access *access,
                 struct word_mask mask);
void vulkan_transform_words(const struct vulkan_memory *target, const struct access *access);
void vulkan_gather(const struct vulkan_memory *source, const struct access *access,
                   const struct vulkan_memory *staging);

void vulkan_copy(const struct vulkan_memory *source, const struct vulkan_memory *target,
                 VkBufferCopy range);
