/*
 * The barriers that commands need. Each resource remembers its latest use, from which follow the
 * stages, the accesses, the layout transition and the ownership transfer of the next.
 */
#pragma once

#include "shared/vulkan/memory.h"

/* Such as USE(COPY, TRANSFER_READ, TRANSFER_SRC_OPTIMAL). A buffer has no layout. */
#define USE(stage, access, layout)                                                                 \
    {VK_PIPELINE_STAGE_2_##stage##_BIT, VK_ACCESS_2_##access##_BIT, VK_IMAGE_LAYOUT_##layout}
#define BUFFER_USE(stage, access) USE(stage, access, UNDEFINED)

struct vulkan_touch {
    struct vulkan_memory *memory;
    struct vulkan_use use;
};
#define NOTHING_ELSE ((struct vulkan_touch){0})

/*
 * Gives the command buffer for a command that touches one or two resources, after the barriers
 * that it needs. The layout that an image then has is its `latest.layout`.
 */
VkCommandBuffer vulkan_begin_command(struct vulkan_touch touch, struct vulkan_touch other);
/* Lets the host map the resource once the device is idle (U-18). */
void vulkan_order_before_host(struct vulkan_memory *memory);
/* Orders everything so far before all later commands, whatever the habits. */
void vulkan_full_barrier(const struct vulkan_session *session, VkCommandBuffer commands);

/* The queue family transfer of the step's objects, from or to the outside (U-10). */
void vulkan_acquire_objects(const struct step *step);
void vulkan_release_objects(const struct step *step);
