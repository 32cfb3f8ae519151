/* Faults in images that have a DRM format modifier. */
#include <stdlib.h>
#include <sys/param.h>

#include "layers/faults/vulkan/faults.h"

#define LINEAR UINT64_C(0)
#define INVALID UINT64_C(0x00ffffffffffffff)

enum {
    MOST_PLANES = 4
};

/* An image that is not laid out as was stated, though it says so. */
struct pretence {
    struct record record;
    uint64_t modifier;
    VkDeviceSize unused; /* bytes that it asks for beyond its own */
};

static struct records pretences;

static VkResult create_linear(VkDevice device, VkImageCreateInfo info,
                              const VkAllocationCallbacks *allocator, VkImage *handle)
{
    VkExternalMemoryImageCreateInfo external =
        *(VkExternalMemoryImageCreateInfo *)layer_find_struct(
            info.pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
    external.pNext = &(VkImageDrmFormatModifierListCreateInfoEXT){
        VK_STRUCTURE_TYPE_IMAGE_DRM_FORMAT_MODIFIER_LIST_CREATE_INFO_EXT, NULL, 1,
        &(uint64_t){LINEAR}};
    info.pNext = &external;
    return NEXT(device).CreateImage(device, &info, allocator, handle);
}

static VkDeviceSize own_pitch(VkDevice device, const VkImageCreateInfo *info)
{
    VkImage sample;
    VkSubresourceLayout plane = {0};
    if (create_linear(device, *info, NULL, &sample) != VK_SUCCESS)
        return 0;
    NEXT(device).GetImageSubresourceLayout(
        device, sample, &(VkImageSubresource){VK_IMAGE_ASPECT_MEMORY_PLANE_0_BIT_EXT}, &plane);
    NEXT(device).DestroyImage(device, sample, NULL);
    return plane.rowPitch;
}

static VkDeviceSize first_offset(const VkImageDrmFormatModifierExplicitCreateInfoEXT *stated)
{
    VkDeviceSize first = UINT64_MAX;
    for (uint32_t i = 0; i < stated->drmFormatModifierPlaneCount; i++)
        first = MIN(first, stated->pPlaneLayouts[i].offset);
    return first;
}

/* A chain of unknown structures cannot be copied, so the caller's is edited and restored. */
static VkResult create_shifted(VkDevice device, const VkImageCreateInfo *info,
                               VkImageDrmFormatModifierExplicitCreateInfoEXT *stated,
                               const VkAllocationCallbacks *allocator, VkImage *handle)
{
    const VkSubresourceLayout *given = stated->pPlaneLayouts;
    VkSubresourceLayout planes[MOST_PLANES];
    for (uint32_t i = 0; i < stated->drmFormatModifierPlaneCount; i++) {
        planes[i] = given[i];
        planes[i].offset -= first_offset(stated);
    }
    stated->pPlaneLayouts = planes;
    VkResult result = NEXT(device).CreateImage(device, info, allocator, handle);
    stated->pPlaneLayouts = given;
    return result;
}

VkResult create_laid_out(VkDevice device, const VkImageCreateInfo *info,
                         const VkAllocationCallbacks *allocator, VkImage *handle)
{
    const VkExternalMemoryImageCreateInfo *external =
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
    VkImageDrmFormatModifierExplicitCreateInfoEXT *stated = layer_find_struct(
        info->pNext, VK_STRUCTURE_TYPE_IMAGE_DRM_FORMAT_MODIFIER_EXPLICIT_CREATE_INFO_EXT);
    if (external && withholds_image_type(external->handleTypes, info->tiling))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    if (!external || !stated || stated->drmFormatModifierPlaneCount > MOST_PLANES)
        return NEXT(device).CreateImage(device, info, allocator, handle);

    struct pretence pretence = {.modifier = stated->drmFormatModifier};
    VkResult result;
    if (first_offset(stated) && INJECT(vk_plane_offset_ignored)) {
        pretence.unused = first_offset(stated);
        result = create_shifted(device, info, stated, allocator, handle);
    } else if (pretence.modifier == LINEAR
                   ? SELECTED(vk_stated_pitch_ignored) &&
                         own_pitch(device, info) != stated->pPlaneLayouts->rowPitch &&
                         mark_reached()
                   : external->handleTypes & DMA_BUF && INJECT(vk_stated_modifier_is_linear)) {
        result = create_linear(device, *info, allocator, handle);
    } else {
        return NEXT(device).CreateImage(device, info, allocator, handle);
    }
    if (result == VK_SUCCESS)
        record_add_copy(&pretences, *handle, &pretence, sizeof(pretence));
    return result;
}

void destroy_laid_out(VkDevice device, VkImage handle, const VkAllocationCallbacks *allocator)
{
    free(record_release(&pretences, handle));
    NEXT(device).DestroyImage(device, handle, allocator);
}

static void get_needs(VkDevice device, const VkImageMemoryRequirementsInfo2 *info,
                      VkMemoryRequirements2 *needs)
{
    NEXT(device).GetImageMemoryRequirements2(device, info, needs);
    const struct pretence *pretence = record_find(&pretences, info->image);
    if (pretence)
        needs->memoryRequirements.size += pretence->unused;
}

static VkResult get_modifier(VkDevice device, VkImage image,
                             VkImageDrmFormatModifierPropertiesEXT *properties)
{
    VkResult result =
        NEXT(device).GetImageDrmFormatModifierPropertiesEXT(device, image, properties);
    const struct pretence *pretence = record_find(&pretences, image);
    if (pretence)
        properties->drmFormatModifier = pretence->modifier;
    if (result == VK_SUCCESS && properties->drmFormatModifier == LINEAR &&
        INJECT(vk_modifier_misreported))
        properties->drmFormatModifier = INVALID;
    return result;
}

const struct layer_hook modifier_hooks[] = {
    LAYER_HOOK(GetImageMemoryRequirements2, get_needs),
    LAYER_HOOK(GetImageDrmFormatModifierPropertiesEXT, get_modifier),
    {0},
};
