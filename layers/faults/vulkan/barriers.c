/* Faults in acquires and layout transitions, in either form. Each spoils the resource afterwards.
 */
#include "layers/faults/vulkan/faults.h"

/* One buffer or image barrier. */
struct change {
    bool second_form;
    uint32_t from, to;
    VkAccessFlags2 access; /* after it */
    VkImageLayout old_layout, new_layout;
};

#define OF_BUFFER(barrier) (barrier).srcQueueFamilyIndex, (barrier).dstQueueFamilyIndex, (barrier).dstAccessMask
#define OF_IMAGE(barrier) OF_BUFFER(barrier), (barrier).oldLayout, (barrier).newLayout

static bool is_acquire(struct change change)
{
    return change.from == VK_QUEUE_FAMILY_EXTERNAL || change.from == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

static VkQueueFlags shaders_of(VkCommandBuffer commands, uint32_t family)
{
    const struct layer_device *device = layer_device_of(commands);
    VkQueueFamilyProperties families[16];
    uint32_t count = sizeof families / sizeof *families;
    device->instance->next.GetPhysicalDeviceQueueFamilyProperties(device->physical, &count,
                                                                  families);
    return (family < count ? families[family].queueFlags : ~0U) &
           (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT);
}

static bool spoils_any_resource(VkCommandBuffer commands, struct change acquire)
{
    return (acquire.second_form && INJECT(vk_barrier2_acquire_spoils)) ||
           (!(acquire.access & VK_ACCESS_MEMORY_READ_BIT) && INJECT(vk_narrow_acquire_spoils)) ||
           (acquire.to == VK_QUEUE_FAMILY_IGNORED && INJECT(vk_concurrent_acquire_spoils)) ||
           (SELECTED(vk_compute_acquire_spoils) &&
            shaders_of(commands, acquire.to) == VK_QUEUE_COMPUTE_BIT && mark_reached());
}

static bool spoils_buffer(VkCommandBuffer commands, struct change change)
{
    return is_acquire(change) &&
           (INJECT(vk_acquire_corrupts_word) || spoils_any_resource(commands, change) ||
            (SELECTED(vk_transfer_acquire_spoils) && !shaders_of(commands, change.to) &&
             mark_reached()));
}

static bool spoils_layout(VkImageLayout acquired_in)
{
    switch (acquired_in) {
    case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL:
        return INJECT(vk_attachment_layout_not_shared);
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL:
        return INJECT(vk_shader_read_layout_not_shared);
    case VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL:
    case VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL:
        return INJECT(vk_transfer_layout_not_shared);
    default:
        return false;
    }
}

static bool spoils_image(VkCommandBuffer commands, struct change change, VkImage image)
{
    bool transitions =
        change.old_layout != change.new_layout && change.old_layout != VK_IMAGE_LAYOUT_UNDEFINED;
    if (!is_acquire(change))
        return transitions && change.old_layout != VK_IMAGE_LAYOUT_GENERAL &&
               change.new_layout != VK_IMAGE_LAYOUT_GENERAL && shared_image_usage(image) &&
               INJECT(vk_optimal_transition_discards);
    return INJECT(vk_acquire_discards_image) ||
           (shared_image(image).samples > 1 && INJECT(vk_samples_not_shared)) ||
           spoils_any_resource(commands, change) ||
           (transitions && INJECT(vk_acquire_repeats_transition)) ||
           spoils_layout(change.old_layout);
}

static void order_damage(VkCommandBuffer commands, const VkImageMemoryBarrier *transition)
{
    const VkMemoryBarrier all = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                                 VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    NEXT(commands).CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &all, 0, NULL,
                                      transition != NULL, transition);
}

static void after_buffer(VkCommandBuffer commands, struct change change, VkBuffer buffer,
                         VkDeviceSize offset)
{
    if (!spoils_buffer(commands, change))
        return;
    order_damage(commands, NULL);
    NEXT(commands).CmdFillBuffer(commands, buffer, offset, 4, 0);
    order_damage(commands, NULL);
}

static void after_image(VkCommandBuffer commands, struct change change, VkImage image,
                        VkImageSubresourceRange range)
{
    if (range.aspectMask != VK_IMAGE_ASPECT_COLOR_BIT)
        return;
    if (is_acquire(change) && shared_image(image).levels > 1 &&
        INJECT(vk_smaller_levels_not_shared)) {
        range.baseMipLevel = 1;
        range.levelCount = VK_REMAINING_MIP_LEVELS;
    } else if (!spoils_image(commands, change, image)) {
        return;
    }
    VkImageMemoryBarrier transition = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .oldLayout = change.new_layout,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = image,
                                       .subresourceRange = range};
    order_damage(commands, &transition);
    NEXT(commands).CmdClearColorImage(commands, image, VK_IMAGE_LAYOUT_GENERAL,
                                      &(VkClearColorValue){0}, 1, &range);
    transition.oldLayout = VK_IMAGE_LAYOUT_GENERAL;
    transition.newLayout = change.new_layout;
    order_damage(commands, &transition);
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                    VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t global_count,
                    const VkMemoryBarrier *globals, uint32_t buffer_count,
                    const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                    const VkImageMemoryBarrier *images)
{
    NEXT(commands).CmdPipelineBarrier(commands, before, after, flags, global_count, globals,
                                      buffer_count, buffers, image_count, images);
    for (uint32_t i = 0; i < buffer_count; i++)
        after_buffer(commands, (struct change){false, OF_BUFFER(buffers[i])}, buffers[i].buffer,
                     buffers[i].offset);
    for (uint32_t i = 0; i < image_count; i++)
        after_image(commands, (struct change){false, OF_IMAGE(images[i])}, images[i].image,
                    images[i].subresourceRange);
}

static void barrier2(VkCommandBuffer commands, const VkDependencyInfo *dependency)
{
    const VkBufferMemoryBarrier2 *buffers = dependency->pBufferMemoryBarriers;
    const VkImageMemoryBarrier2 *images = dependency->pImageMemoryBarriers;
    NEXT(commands).CmdPipelineBarrier2(commands, dependency);
    for (uint32_t i = 0; i < dependency->bufferMemoryBarrierCount; i++)
        after_buffer(commands, (struct change){true, OF_BUFFER(buffers[i])}, buffers[i].buffer,
                     buffers[i].offset);
    for (uint32_t i = 0; i < dependency->imageMemoryBarrierCount; i++)
        after_image(commands, (struct change){true, OF_IMAGE(images[i])}, images[i].image,
                    images[i].subresourceRange);
}

const struct layer_hook barrier_hooks[] = {
    LAYER_HOOK(CmdPipelineBarrier, barrier),
    LAYER_HOOK(CmdPipelineBarrier2, barrier2),
    {0},
};
