/* Recording compute work and copies on buffers. */
#pragma once

#include "shared/vulkan/hazards.h"

/* The access's range, from where a descriptor may start. `*lead_in` gets the bytes before it. */
VkDescriptorBufferInfo vulkan_bound_range(const struct vulkan_memory *buffer,
                                          const struct access *access, uint32_t *lead_in);
#define WHOLE_BUFFER(memory) ((VkDescriptorBufferInfo){(memory)->buffer, 0, VK_WHOLE_SIZE})

/* handoff's own uses of a staging buffer. */
struct vulkan_touch vulkan_shader_writes(struct vulkan_memory *staging);
struct vulkan_touch vulkan_copy_reads(struct vulkan_memory *staging);
struct vulkan_touch vulkan_copy_writes(struct vulkan_memory *staging);

/* Shaders over the access's range of a buffer. */
void vulkan_fill(struct vulkan_touch target, const struct access *access, struct word_mask mask);
void vulkan_transform_words(struct vulkan_touch target, const struct access *access);
void vulkan_gather(struct vulkan_touch source, const struct access *access,
                   struct vulkan_memory *staging);

void vulkan_copy(struct vulkan_touch source, struct vulkan_touch target, VkBufferCopy range);
