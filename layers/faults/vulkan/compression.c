/* Faults in which a write to a shared image stays in metadata that no importer reads. */
#include "layers/faults/vulkan/faults.h"

static void clear_color(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                        const VkClearColorValue *color, uint32_t count,
                        const VkImageSubresourceRange *ranges)
{
    if (shared_image_usage(image) & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT &&
        INJECT(vk_shared_attachment_compressed))
        return;
    NEXT(commands).CmdClearColorImage(commands, image, layout, color, count, ranges);
}

static void clear_depth(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                        const VkClearDepthStencilValue *value, uint32_t count,
                        const VkImageSubresourceRange *ranges)
{
    if (shared_image_usage(image) && INJECT(vk_shared_depth_compressed))
        return;
    NEXT(commands).CmdClearDepthStencilImage(commands, image, layout, value, count, ranges);
}

static void copy_to_image(VkCommandBuffer commands, VkBuffer buffer, VkImage image,
                          VkImageLayout layout, uint32_t count, const VkBufferImageCopy *regions)
{
    if (regions->imageSubresource.aspectMask & VK_IMAGE_ASPECT_DEPTH_BIT &&
        shared_image_usage(image) && INJECT(vk_shared_depth_compressed))
        return;
    NEXT(commands).CmdCopyBufferToImage(commands, buffer, image, layout, count, regions);
}

const struct layer_hook compression_hooks[] = {
    LAYER_HOOK(CmdClearColorImage, clear_color),
    LAYER_HOOK(CmdClearDepthStencilImage, clear_depth),
    LAYER_HOOK(CmdCopyBufferToImage, copy_to_image),
    {0},
};
