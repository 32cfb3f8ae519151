/* The Vulkan semaphores, timelines and fences that steps name. */
#pragma once

#include "shared/vulkan/session.h"

struct vulkan_sync {
    struct vulkan_session *session;
    struct sync_spec spec;
    VkSemaphore semaphore;
    VkFence fence;
};

struct vulkan_sync *vulkan_sync(const struct step *step);
/* The semaphores and timelines among the step's objects, and the fence if there is one. */
struct vulkan_semaphores vulkan_list_syncs(const struct step *step, VkFence *fence);

void vulkan_create_sync(const struct step *step);
void vulkan_query_sync(const struct step *step);
void vulkan_reset_fence(const struct step *step);
