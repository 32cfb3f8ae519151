/* The commands that show who owns a resource: barriers, and the transfers that name it. */
#include "layers/reference/vulkan/recording.h"

static bool is_external(uint32_t family)
{
    return family == VK_QUEUE_FAMILY_EXTERNAL || family == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

static void buffer_barrier(VkCommandBuffer commands, uint32_t from, uint32_t to, VkBuffer buffer,
                           VkDeviceSize offset, VkDeviceSize size)
{
    if (is_external(from) != is_external(to))
        record_buffer(commands, is_external(from) ? ACTION_ACQUIRE : ACTION_RELEASE, buffer, offset,
                      size);
}

static void image_barrier(VkCommandBuffer commands, uint32_t from, uint32_t to, VkImage image,
                          VkImageLayout old_layout, VkImageSubresourceRange range)
{
    if (old_layout == VK_IMAGE_LAYOUT_UNDEFINED)
        record_image(commands, ACTION_DISCARD, image, range);
    if (is_external(from) != is_external(to))
        record_image(commands, is_external(from) ? ACTION_ACQUIRE : ACTION_RELEASE, image, range);
}

/* Both versions of the barrier structures have these members. */
#define RECORD_BARRIERS(commands, buffer_count, buffers, image_count, images)                      \
    do {                                                                                           \
        for (uint32_t i = 0; i < (buffer_count); i++)                                              \
            buffer_barrier(commands, (buffers)[i].srcQueueFamilyIndex,                             \
                           (buffers)[i].dstQueueFamilyIndex, (buffers)[i].buffer,                  \
                           (buffers)[i].offset, (buffers)[i].size);                                \
        for (uint32_t i = 0; i < (image_count); i++)                                               \
            image_barrier(commands, (images)[i].srcQueueFamilyIndex,                               \
                          (images)[i].dstQueueFamilyIndex, (images)[i].image,                      \
                          (images)[i].oldLayout, (images)[i].subresourceRange);                    \
    } while (0)

static void record_dependency(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    RECORD_BARRIERS(commands, info->bufferMemoryBarrierCount, info->pBufferMemoryBarriers,
                    info->imageMemoryBarrierCount, info->pImageMemoryBarriers);
}

static void pipeline_barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                             VkPipelineStageFlags after, VkDependencyFlags flags,
                             uint32_t global_count, const VkMemoryBarrier *globals,
                             uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                             uint32_t image_count, const VkImageMemoryBarrier *images)
{
    RECORD_BARRIERS(commands, buffer_count, buffers, image_count, images);
    layer_device_of(commands)->next.CmdPipelineBarrier(commands, before, after, flags, global_count,
                                                       globals, buffer_count, buffers, image_count,
                                                       images);
}

static void pipeline_barrier2(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    record_dependency(commands, info);
    layer_device_of(commands)->next.CmdPipelineBarrier2(commands, info);
}

static void wait_events(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                        VkPipelineStageFlags before, VkPipelineStageFlags after,
                        uint32_t global_count, const VkMemoryBarrier *globals,
                        uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                        uint32_t image_count, const VkImageMemoryBarrier *images)
{
    RECORD_BARRIERS(commands, buffer_count, buffers, image_count, images);
    layer_device_of(commands)->next.CmdWaitEvents(commands, count, events, before, after,
                                                  global_count, globals, buffer_count, buffers,
                                                  image_count, images);
}

static void wait_events2(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                         const VkDependencyInfo *infos)
{
    for (uint32_t i = 0; i < count; i++)
        record_dependency(commands, &infos[i]);
    layer_device_of(commands)->next.CmdWaitEvents2(commands, count, events, infos);
}

static void access_image(VkCommandBuffer commands, VkImage image, VkImageSubresourceLayers part)
{
    VkImageSubresourceRange range = {part.aspectMask, part.mipLevel, 1, part.baseArrayLayer,
                                     part.layerCount};
    record_image(commands, ACTION_ACCESS, image, range);
}

static void fill_buffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                        VkDeviceSize size, uint32_t word)
{
    record_buffer(commands, ACTION_ACCESS, buffer, offset, size);
    layer_device_of(commands)->next.CmdFillBuffer(commands, buffer, offset, size, word);
}

static void update_buffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                          VkDeviceSize size, const void *data)
{
    record_buffer(commands, ACTION_ACCESS, buffer, offset, size);
    layer_device_of(commands)->next.CmdUpdateBuffer(commands, buffer, offset, size, data);
}

static void copy_buffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                        const VkBufferCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        record_buffer(commands, ACTION_ACCESS, from, regions[i].srcOffset, regions[i].size);
        record_buffer(commands, ACTION_ACCESS, to, regions[i].dstOffset, regions[i].size);
    }
    layer_device_of(commands)->next.CmdCopyBuffer(commands, from, to, count, regions);
}

static void copy_image(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout,
                       VkImage to, VkImageLayout to_layout, uint32_t count,
                       const VkImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        access_image(commands, from, regions[i].srcSubresource);
        access_image(commands, to, regions[i].dstSubresource);
    }
    layer_device_of(commands)->next.CmdCopyImage(commands, from, from_layout, to, to_layout, count,
                                                 regions);
}

/* How far a region reaches into the buffer depends on the format; its first byte is certain. */
static void access_both(VkCommandBuffer commands, VkBuffer buffer, VkImage image, uint32_t count,
                        const VkBufferImageCopy *regions)
{
    for (uint32_t i = 0; i < count; i++) {
        record_buffer(commands, ACTION_ACCESS, buffer, regions[i].bufferOffset, 1);
        access_image(commands, image, regions[i].imageSubresource);
    }
}

static void copy_to_image(VkCommandBuffer commands, VkBuffer buffer, VkImage image,
                          VkImageLayout layout, uint32_t count, const VkBufferImageCopy *regions)
{
    access_both(commands, buffer, image, count, regions);
    layer_device_of(commands)->next.CmdCopyBufferToImage(commands, buffer, image, layout, count,
                                                         regions);
}

static void copy_to_buffer(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                           VkBuffer buffer, uint32_t count, const VkBufferImageCopy *regions)
{
    access_both(commands, buffer, image, count, regions);
    layer_device_of(commands)->next.CmdCopyImageToBuffer(commands, image, layout, buffer, count,
                                                         regions);
}

const struct layer_hook command_hooks[] = {
    LAYER_HOOK(CmdPipelineBarrier, pipeline_barrier),
    LAYER_HOOK(CmdPipelineBarrier2, pipeline_barrier2),
    LAYER_HOOK(CmdWaitEvents, wait_events),
    LAYER_HOOK(CmdWaitEvents2, wait_events2),
    LAYER_HOOK(CmdFillBuffer, fill_buffer),
    LAYER_HOOK(CmdUpdateBuffer, update_buffer),
    LAYER_HOOK(CmdCopyBuffer, copy_buffer),
    LAYER_HOOK(CmdCopyImage, copy_image),
    LAYER_HOOK(CmdCopyBufferToImage, copy_to_image),
    LAYER_HOOK(CmdCopyImageToBuffer, copy_to_buffer),
    {0},
};
