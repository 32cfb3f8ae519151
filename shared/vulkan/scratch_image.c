#include "shared/vulkan/scratch_image.h"

#include "shared/vulkan/image.h"

static VkImageUsageFlags usage_of(enum scratch_role role)
{
    return VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
           (role == SCRATCH_BLITTED ? VK_IMAGE_USAGE_TRANSFER_DST_BIT
                                    : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
}

struct vulkan_memory *vulkan_scratch_image(struct vulkan_memory *owner, enum scratch_role role,
                                           struct pixel_format format, VkExtent2D extent)
{
    if (owner->scratch[role])
        return owner->scratch[role];
    struct vulkan_memory *image = owner->scratch[role] = must_alloc(sizeof *image);
    *image = (struct vulkan_memory){owner->session,
                                    {.image = {IMAGE_2D, format, extent.width, extent.height, 1}},
                                    .multisampled = role == SCRATCH_MULTISAMPLED};
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = format.srgb_views ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = vulkan_format(format),
        .extent = {extent.width, extent.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = vulkan_samples(image),
        .usage = usage_of(role),
    };
    image->usage = info.usage;
    VK_OK(vkCreateImage(owner->session->device, &info, NULL, &image->image));
    vulkan_back_privately(image, vulkan_note_needs(image));
    return image;
}

static bool can_resolve(VkPhysicalDevice device, VkFormat format)
{
    VkImageFormatProperties limits;
    return vkGetPhysicalDeviceImageFormatProperties(
               device, format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
               usage_of(SCRATCH_MULTISAMPLED), 0, &limits) == VK_SUCCESS &&
           limits.sampleCounts & VK_SAMPLE_COUNT_4_BIT;
}

static bool can_blit(VkPhysicalDevice device, const struct memory_spec *spec)
{
    const VkFormatFeatureFlags source =
        VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
    VkFormatProperties format;
    vkGetPhysicalDeviceFormatProperties(device, vulkan_format(spec->image.format), &format);
    return (format.optimalTilingFeatures & source) == source &&
           vulkan_image_features(device, spec) & VK_FORMAT_FEATURE_BLIT_DST_BIT;
}

unsigned vulkan_scratch_routes(const struct vulkan_session *session, const struct memory_spec *spec)
{
    if (spec->image.shape != IMAGE_2D || !session->queues[FAMILY_GRAPHICS].family.draws)
        return 0;
    bool colour = !spec->image.format.depth;
    unsigned routes = colour && can_blit(session->physical, spec) ? BIT(BY_BLIT) : 0;
    if (spec->usage == USAGE_STORAGE)
        return routes;
    if (spec->routes[API_VULKAN] & BIT(BY_SAMPLER))
        routes |= BIT(BY_FRAGMENT);
    if (colour && can_resolve(session->physical, vulkan_format(spec->image.format)))
        routes |= BIT(BY_RESOLVE) | BIT(BY_PASS_RESOLVE);
    return routes;
}
