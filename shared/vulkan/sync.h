/* The Vulkan semaphores, timelines and fences that steps name. */
#pragma once

#include "shared/vulkan/session.h"

struct vulkan_sync {
    struct vulkan_session *session;
    struct sync_spec spec;
    VkSemaphore semaphore;
    VkFence fence;
};

struct vulkan_fences {
    uint32_t count;
    VkFence objects[STEP_OBJECTS];
};

/* The step's object, which must be one of the set of `kinds`. */
struct vulkan_sync *vulkan_sync(const struct step *step, unsigned kinds);
/* Sorts the step's objects into its semaphores and timelines, and its fences. */
struct vulkan_semaphores vulkan_list_syncs(const struct step *step, struct vulkan_fences *fences);

void vulkan_create_sync(const struct step *step);
struct answer vulkan_query_sync(const struct step *step);
void vulkan_reset_fence(const struct step *step);
