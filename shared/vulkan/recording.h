/* Turning steps into submissions. Commands gather until a signal, a wait or the end of a batch. */
#pragma once

#include "shared/vulkan/session.h"

void vulkan_create_pools(struct vulkan_session *session);
void vulkan_destroy_pools(struct vulkan_session *session);

/*
 * The command buffer for one more command, with room for a descriptor set and a render pass. When
 * the pools have run out it waits for the device and recycles them.
 */
VkCommandBuffer vulkan_record(struct vulkan_session *session);
VkDescriptorSet vulkan_descriptor_set(struct vulkan_session *session);

/*
 * Around handoff's own shaders, which a transfer queue cannot run. They then go to the graphics
 * queue, in order with what comes before and after.
 */
void vulkan_begin_shader_work(struct vulkan_session *session);
void vulkan_end_shader_work(struct vulkan_session *session);

/* Submits the pending waits and commands. `signals` and `fence` are optional. */
void vulkan_submit(struct vulkan_session *session, const struct vulkan_semaphores *signals,
                   VkFence fence);
void vulkan_drain(struct vulkan_session *session);

void vulkan_adopt_habits(const struct step *step);
void vulkan_flush(const struct step *step);
void vulkan_finish(const struct step *step);
