/* Faults in which a write to a shared image stays in metadata that no importer reads. */
#include <string.h>

#include "layers/faults/vulkan/faults.h"

static void clear_color(VkCommandBuffer commands, VkImage image, VkImageLayout layout,
                        const VkClearColorValue *color, uint32_t count,
                        const VkImageSubresourceRange *ranges)
{
    if (shared_image_usage(image) & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT &&
        INJECT(vk_shared_attachment_compressed))
        return;
    const struct shared_image shared = shared_image(image);
    if (shared.width > 512 && shared.height > 512 && INJECT(vk_large_clear_lost))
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
    VkFormat format = shared_image(image).format;
    for (uint32_t i = 0; i < count; i++) {
        VkBufferImageCopy region = regions[i];
        if (format == VK_FORMAT_G8_B8R8_2PLANE_420_UNORM &&
            region.imageSubresource.aspectMask == VK_IMAGE_ASPECT_PLANE_1_BIT &&
            INJECT(vk_planar_chroma_lost))
            continue;
        if (format == VK_FORMAT_G10X6_B10X6R10X6_2PLANE_420_UNORM_3PACK16 &&
            INJECT(vk_planar_wide_rows_halved)) {
            region.bufferRowLength =
                region.bufferRowLength ? region.bufferRowLength : region.imageExtent.width;
            region.imageExtent.width = (region.imageExtent.width + 1) / 2;
        }
        NEXT(commands).CmdCopyBufferToImage(commands, buffer, image, layout, 1, &region);
    }
}

static void blit(VkCommandBuffer commands, VkImage source, VkImageLayout source_layout,
                 VkImage target, VkImageLayout target_layout, uint32_t count,
                 const VkImageBlit *regions, VkFilter filter)
{
    if (!(shared_image_usage(target) && INJECT(vk_blit_lost)))
        NEXT(commands).CmdBlitImage(commands, source, source_layout, target, target_layout, count,
                                    regions, filter);
}

static void resolve(VkCommandBuffer commands, VkImage source, VkImageLayout source_layout,
                    VkImage target, VkImageLayout target_layout, uint32_t count,
                    const VkImageResolve *regions)
{
    if (!(shared_image_usage(target) && INJECT(vk_resolve_lost)))
        NEXT(commands).CmdResolveImage(commands, source, source_layout, target, target_layout,
                                       count, regions);
}

/* A block of one colour keeps its first pixel, and metadata would have said that the rest repeat
 * it. */
void compress_flat_blocks(uint32_t *words, size_t count)
{
    enum {
        BLOCK_WORDS = 16
    };
    for (uint32_t *block = words; block + BLOCK_WORDS <= words + count; block += BLOCK_WORDS) {
        bool is_flat = memcmp(block, block + 1, (BLOCK_WORDS - 1) * sizeof *block) == 0;
        if (is_flat && *block != 0 && mark_reached())
            memset(block + 1, 0, (BLOCK_WORDS - 1) * sizeof *block);
    }
}

const struct layer_hook compression_hooks[] = {
    LAYER_HOOK(CmdClearColorImage, clear_color),
    LAYER_HOOK(CmdClearDepthStencilImage, clear_depth),
    LAYER_HOOK(CmdCopyBufferToImage, copy_to_image),
    LAYER_HOOK(CmdBlitImage, blit),
    LAYER_HOOK(CmdResolveImage, resolve),
    {0},
};
