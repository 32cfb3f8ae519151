/* Handing work to a queue, in the form and the batches of the session's habits. */
#pragma once

#include "shared/vulkan/session.h"

struct vulkan_work {
    struct vulkan_semaphores waits;
    uint32_t command_count;
    const VkCommandBuffer *commands;
    struct vulkan_semaphores signals;
};

/*
 * Semaphores always name all stages. They order releases and acquires, which happen in no stage of
 * their own, so nothing narrower is valid (#synchronization-queue-transfers).
 */
void vulkan_submit_work(const struct vulkan_session *session, const struct vulkan_work *work,
                        VkFence fence);
