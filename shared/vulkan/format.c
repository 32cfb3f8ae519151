#include "shared/vulkan/format.h"

VkFormat vulkan_format(struct pixel_format format)
{
#define BY_CHANNELS(bits, type)                                                                    \
    {                                                                                              \
        VK_FORMAT_R##bits##_##type, VK_FORMAT_R##bits##G##bits##_##type,                           \
            VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##type                                  \
    }
    static const VkFormat formats[CHANNEL_TYPE_COUNT][3][3] = {
        [CHANNEL_UINT] = {BY_CHANNELS(8, UINT), BY_CHANNELS(16, UINT), BY_CHANNELS(32, UINT)},
        [CHANNEL_SINT] = {BY_CHANNELS(8, SINT), BY_CHANNELS(16, SINT), BY_CHANNELS(32, SINT)},
        [CHANNEL_UNORM] = {BY_CHANNELS(8, UNORM), BY_CHANNELS(16, UNORM)},
        [CHANNEL_SNORM] = {BY_CHANNELS(8, SNORM), BY_CHANNELS(16, SNORM)},
        [CHANNEL_FLOAT] = {{0}, BY_CHANNELS(16, SFLOAT), BY_CHANNELS(32, SFLOAT)},
    };
#undef BY_CHANNELS
    if (format.planar)
        return format.bits == 8 ? VK_FORMAT_G8_B8R8_2PLANE_420_UNORM
                                : VK_FORMAT_G10X6_B10X6R10X6_2PLANE_420_UNORM_3PACK16;
    if (format.depth)
        return format.bits == 16 ? VK_FORMAT_D16_UNORM : VK_FORMAT_D32_SFLOAT;
    if (is_packed(format))
        return format.blue_first ? VK_FORMAT_A2R10G10B10_UNORM_PACK32
                                 : VK_FORMAT_A2B10G10R10_UNORM_PACK32;
    return format.blue_first ? VK_FORMAT_B8G8R8A8_UNORM
                             : formats[format.type][format.bits / 16][format.channels / 2];
}

VkFormat vulkan_view_format(struct pixel_format format)
{
    if (format.srgb_views)
        return format.blue_first ? VK_FORMAT_B8G8R8A8_SRGB : VK_FORMAT_R8G8B8A8_SRGB;
    return vulkan_format(format);
}

VkImageAspectFlags vulkan_aspect(struct pixel_format format)
{
    return format.depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}
