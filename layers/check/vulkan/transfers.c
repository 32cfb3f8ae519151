/* Copies, blits, resolves, fills and clears, in both forms. */
#include "layers/check/vulkan/recording.h"

#define COPY VK_PIPELINE_STAGE_2_COPY_BIT
#define BLIT VK_PIPELINE_STAGE_2_BLIT_BIT
#define RESOLVE VK_PIPELINE_STAGE_2_RESOLVE_BIT
/* The specification's revisions disagree on the stage of a buffer's fill or update. */
#define CLEAR (VK_PIPELINE_STAGE_2_CLEAR_BIT | COPY)

static void record_copy(VkCommandBuffer commands, const char *call, VkPipelineStageFlags2 stage,
                        struct target from, struct target to)
{
    record_use(commands, call, stage, USE_READS, from);
    record_use(commands, call, stage, 0, to);
}

/* The two forms' regions have the same members. Where only the format tells how many bytes of a
 * buffer are used, the first stands for them. */
#define BUFFERS(call, from, to, count, regions) \
    for (uint32_t i = 0; i < (count); i++) \
    record_copy(commands, call, COPY, buffer_target(commands, from, (regions)[i].srcOffset, (regions)[i].size), \
                buffer_target(commands, to, (regions)[i].dstOffset, (regions)[i].size))
#define IMAGES(call, stage, from, to, count, regions) \
    for (uint32_t i = 0; i < (count); i++) \
    record_copy(commands, call, stage, image_layers_target(commands, from, (regions)[i].srcSubresource), \
                image_layers_target(commands, to, (regions)[i].dstSubresource))
#define TO_IMAGE(call, from, to, count, regions) \
    for (uint32_t i = 0; i < (count); i++) \
    record_copy(commands, call, COPY, buffer_target(commands, from, (regions)[i].bufferOffset, 1), \
                image_layers_target(commands, to, (regions)[i].imageSubresource))
#define TO_BUFFER(call, from, to, count, regions) \
    for (uint32_t i = 0; i < (count); i++) \
    record_copy(commands, call, COPY, image_layers_target(commands, from, (regions)[i].imageSubresource), \
                buffer_target(commands, to, (regions)[i].bufferOffset, 1))

static void copy_buffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                        const VkBufferCopy *regions)
{
    BUFFERS("vkCmdCopyBuffer", from, to, count, regions);
    NEXT(commands).CmdCopyBuffer(commands, from, to, count, regions);
}

static void copy_buffer2(VkCommandBuffer commands, const VkCopyBufferInfo2 *info)
{
    BUFFERS("vkCmdCopyBuffer2", info->srcBuffer, info->dstBuffer, info->regionCount,
            info->pRegions);
    NEXT(commands).CmdCopyBuffer2(commands, info);
}

static void copy_image(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout,
                       VkImage to, VkImageLayout to_layout, uint32_t count,
                       const VkImageCopy *regions)
{
    IMAGES("vkCmdCopyImage", COPY, from, to, count, regions);
    NEXT(commands).CmdCopyImage(commands, from, from_layout, to, to_layout, count, regions);
}

static void copy_image2(VkCommandBuffer commands, const VkCopyImageInfo2 *info)
{
    IMAGES("vkCmdCopyImage2", COPY, info->srcImage, info->dstImage, info->regionCount,
           info->pRegions);
    NEXT(commands).CmdCopyImage2(commands, info);
}

static void blit(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                 VkImageLayout to_layout, uint32_t count, const VkImageBlit *regions,
                 VkFilter filter)
{
    IMAGES("vkCmdBlitImage", BLIT, from, to, count, regions);
    NEXT(commands).CmdBlitImage(commands, from, from_layout, to, to_layout, count, regions, filter);
}

static void blit2(VkCommandBuffer commands, const VkBlitImageInfo2 *info)
{
    IMAGES("vkCmdBlitImage2", BLIT, info->srcImage, info->dstImage, info->regionCount,
           info->pRegions);
    NEXT(commands).CmdBlitImage2(commands, info);
}

static void resolve(VkCommandBuffer commands, VkImage from, VkImageLayout from_layout, VkImage to,
                    VkImageLayout to_layout, uint32_t count, const VkImageResolve *regions)
{
    IMAGES("vkCmdResolveImage", RESOLVE, from, to, count, regions);
    NEXT(commands).CmdResolveImage(commands, from, from_layout, to, to_layout, count, regions);
}

static void resolve2(VkCommandBuffer commands, const VkResolveImageInfo2 *info)
{
    IMAGES("vkCmdResolveImage2", RESOLVE, info->srcImage, info->dstImage, info->regionCount,
           info->pRegions);
    NEXT(commands).CmdResolveImage2(commands, info);
}

static void copy_to_image(VkCommandBuffer commands, VkBuffer from, VkImage to, VkImageLayout layout,
                          uint32_t count, const VkBufferImageCopy *regions)
{
    TO_IMAGE("vkCmdCopyBufferToImage", from, to, count, regions);
    NEXT(commands).CmdCopyBufferToImage(commands, from, to, layout, count, regions);
}

static void copy_to_image2(VkCommandBuffer commands, const VkCopyBufferToImageInfo2 *info)
{
    TO_IMAGE("vkCmdCopyBufferToImage2", info->srcBuffer, info->dstImage, info->regionCount,
             info->pRegions);
    NEXT(commands).CmdCopyBufferToImage2(commands, info);
}

static void copy_to_buffer(VkCommandBuffer commands, VkImage from, VkImageLayout layout,
                           VkBuffer to, uint32_t count, const VkBufferImageCopy *regions)
{
    TO_BUFFER("vkCmdCopyImageToBuffer", from, to, count, regions);
    NEXT(commands).CmdCopyImageToBuffer(commands, from, layout, to, count, regions);
}

static void copy_to_buffer2(VkCommandBuffer commands, const VkCopyImageToBufferInfo2 *info)
{
    TO_BUFFER("vkCmdCopyImageToBuffer2", info->srcImage, info->dstBuffer, info->regionCount,
              info->pRegions);
    NEXT(commands).CmdCopyImageToBuffer2(commands, info);
}

static void copy_queries(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                         VkBuffer to, VkDeviceSize offset, VkDeviceSize stride,
                         VkQueryResultFlags flags)
{
    record_use(commands, "vkCmdCopyQueryPoolResults", COPY, 0,
               buffer_target(commands, to, offset, 1));
    NEXT(commands).CmdCopyQueryPoolResults(commands, pool, first, count, to, offset, stride, flags);
}

static void fill(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                 uint32_t word)
{
    record_use(commands, "vkCmdFillBuffer", CLEAR, 0,
               buffer_target(commands, buffer, offset, size));
    NEXT(commands).CmdFillBuffer(commands, buffer, offset, size, word);
}

static void update(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                   VkDeviceSize size, const void *data)
{
    record_use(commands, "vkCmdUpdateBuffer", CLEAR, 0,
               buffer_target(commands, buffer, offset, size));
    NEXT(commands).CmdUpdateBuffer(commands, buffer, offset, size, data);
}

static void clear_color(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                        const VkClearColorValue *value, uint32_t count,
                        const VkImageSubresourceRange *ranges)
{
    for (uint32_t i = 0; i < count; i++)
        record_use(commands, "vkCmdClearColorImage", VK_PIPELINE_STAGE_2_CLEAR_BIT, 0,
                   image_target(commands, image, ranges[i]));
    NEXT(commands).CmdClearColorImage(commands, image, layout, value, count, ranges);
}

static void clear_depth(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                        const VkClearDepthStencilValue *value, uint32_t count,
                        const VkImageSubresourceRange *ranges)
{
    for (uint32_t i = 0; i < count; i++)
        record_use(commands, "vkCmdClearDepthStencilImage", VK_PIPELINE_STAGE_2_CLEAR_BIT, 0,
                   image_target(commands, image, ranges[i]));
    NEXT(commands).CmdClearDepthStencilImage(commands, image, layout, value, count, ranges);
}

const struct layer_hook transfer_hooks[] = {
    LAYER_HOOK(CmdCopyBuffer, copy_buffer),
    LAYER_HOOK(CmdCopyBuffer2, copy_buffer2),
    LAYER_HOOK(CmdCopyImage, copy_image),
    LAYER_HOOK(CmdCopyImage2, copy_image2),
    LAYER_HOOK(CmdBlitImage, blit),
    LAYER_HOOK(CmdBlitImage2, blit2),
    LAYER_HOOK(CmdResolveImage, resolve),
    LAYER_HOOK(CmdResolveImage2, resolve2),
    LAYER_HOOK(CmdCopyBufferToImage, copy_to_image),
    LAYER_HOOK(CmdCopyBufferToImage2, copy_to_image2),
    LAYER_HOOK(CmdCopyImageToBuffer, copy_to_buffer),
    LAYER_HOOK(CmdCopyImageToBuffer2, copy_to_buffer2),
    LAYER_HOOK(CmdCopyQueryPoolResults, copy_queries),
    LAYER_HOOK(CmdFillBuffer, fill),
    LAYER_HOOK(CmdUpdateBuffer, update),
    LAYER_HOOK(CmdClearColorImage, clear_color),
    LAYER_HOOK(CmdClearDepthStencilImage, clear_depth),
    {0},
};
