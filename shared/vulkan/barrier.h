/* One pipeline barrier. It is put together in the second form, and recorded in either. */
#pragma once

#include "shared/vulkan/memory.h"

enum {
    /* One for each object of a step. */
    BARRIER_LIMIT = STEP_OBJECTS
};

/* Starts zeroed. */
struct vulkan_barrier {
    uint32_t global_count, buffer_count, image_count;
    VkMemoryBarrier2 globals[BARRIER_LIMIT];
    VkBufferMemoryBarrier2 buffers[BARRIER_LIMIT];
    VkImageMemoryBarrier2 images[BARRIER_LIMIT];
};

struct vulkan_transfer {
    uint32_t from, to;
};
#define NO_TRANSFER ((struct vulkan_transfer){VK_QUEUE_FAMILY_IGNORED, VK_QUEUE_FAMILY_IGNORED})

void vulkan_order_all_memory(struct vulkan_barrier *barrier, struct vulkan_use before,
                             struct vulkan_use after);
void vulkan_order_resource(struct vulkan_barrier *barrier, const struct vulkan_memory *memory,
                           struct vulkan_use before, struct vulkan_use after,
                           struct vulkan_transfer transfer);

/* Does nothing for one that is empty. */
void vulkan_record_barrier(const struct vulkan_session *session, VkCommandBuffer commands,
                           const struct vulkan_barrier *barrier);
