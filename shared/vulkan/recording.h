/* Turning steps into submissions. Commands gather until a signal, a wait or the end of a batch. */
#pragma once

#include "shared/vulkan/session.h"

void vulkan_create_pools(struct vulkan_session *session);

/*
 * The open command buffer. Call it first in a step: when the pools have run out it waits for the
 * device and recycles them. It guarantees room for a few descriptor sets.
 */
VkCommandBuffer vulkan_record(struct vulkan_session *session);
VkDescriptorSet vulkan_descriptor_set(struct vulkan_session *session, VkDescriptorSetLayout layout);
/* Orders everything recorded so far before all later commands and host reads. */
void vulkan_barrier(VkCommandBuffer commands);

/* Submits the pending waits and commands. `signals` and `fence` are optional. */
void vulkan_submit(struct vulkan_session *session, const struct vulkan_semaphores *signals,
                   VkFence fence);
void vulkan_drain(struct vulkan_session *session);

void vulkan_flush(const struct step *step);
void vulkan_finish(const struct step *step);
