#include "layers/reference/vulkan/modifiers.h"

#include <stdlib.h>
#include <sys/param.h>

#define WITH_MODIFIER VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT
#define TRANSFERS (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)

enum {
    PIXELS,
    METADATA,
    MOST_PLANES,
    METADATA_SIZE = 4096,
    PLANE_ALIGNMENT = 64,
    ROW_ALIGNMENT = 64, /* the driver's */
};

/*
 * In order of preference. The first has no vendor, and stands for a compressed layout: a plane of
 * metadata comes before the pixels, so whoever takes it for the linear one reads them displaced.
 */
static const struct modifier {
    uint64_t value;
    uint32_t planes;
} modifiers[] = {{UINT64_C(0x00ffffffffffff00), 2}, {0, 1}};
enum {
    MODIFIER_COUNT = sizeof(modifiers) / sizeof(*modifiers)
};

struct layout {
    struct object object;
    const struct modifier *modifier;
    VkSubresourceLayout planes[MOST_PLANES];
};

static const struct modifier *find_modifier(uint64_t value)
{
    for (size_t i = 0; i < MODIFIER_COUNT; i++)
        if (modifiers[i].value == value)
            return &modifiers[i];
    return NULL;
}

/* The core's colour formats that have one pixel to a block. */
static bool has_modifiers(VkFormat format)
{
    return format > VK_FORMAT_UNDEFINED && format < VK_FORMAT_D16_UNORM;
}

#define LIST_MODIFIERS(list, count, features)                                                      \
    do {                                                                                           \
        if (!(list)->pDrmFormatModifierProperties || (list)->drmFormatModifierCount > (count))     \
            (list)->drmFormatModifierCount = (count);                                              \
        __auto_type entry = (list)->pDrmFormatModifierProperties;                                  \
        for (uint32_t i = 0; entry && i < (list)->drmFormatModifierCount; i++)                     \
            entry[i] = (__typeof__(*entry)){modifiers[i].value, modifiers[i].planes, (features)};  \
    } while (0)

static void get_format_properties(VkPhysicalDevice physical, VkFormat format,
                                  VkFormatProperties2 *properties)
{
    VkDrmFormatModifierPropertiesListEXT *list =
        layer_find_struct(properties, VK_STRUCTURE_TYPE_DRM_FORMAT_MODIFIER_PROPERTIES_LIST_EXT);
    VkDrmFormatModifierPropertiesList2EXT *list2 =
        layer_find_struct(properties, VK_STRUCTURE_TYPE_DRM_FORMAT_MODIFIER_PROPERTIES_LIST_2_EXT);
    /* A driver with modifiers of its own overwrites the capacities. */
    uint32_t room = list ? list->drmFormatModifierCount : 0;
    uint32_t room2 = list2 ? list2->drmFormatModifierCount : 0;
    PFN_vkGetPhysicalDeviceFormatProperties2 ask =
        layer_instance_of(physical)->next.GetPhysicalDeviceFormatProperties2;
    ask(physical, format, properties);

    VkFormatFeatureFlags features = properties->formatProperties.linearTilingFeatures;
    uint32_t count = features && has_modifiers(format) ? MODIFIER_COUNT : 0;
    if (list) {
        list->drmFormatModifierCount = room;
        LIST_MODIFIERS(list, count, features);
    }
    if (list2) {
        VkFormatProperties3 wide = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
        ask(physical, format, &(VkFormatProperties2){VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &wide});
        list2->drmFormatModifierCount = room2;
        LIST_MODIFIERS(list2, count, wide.linearTilingFeatures | features);
    }
}

/* What lavapipe reads of an image's chain, apart from its handle types. */
struct image_chain {
    VkImageFormatListCreateInfo formats;
    VkImageStencilUsageCreateInfo stencil;
};

static const void *copy_chain(struct image_chain *copy, const void *given)
{
    const VkImageFormatListCreateInfo *formats =
        layer_find_struct(given, VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO);
    const VkImageStencilUsageCreateInfo *stencil =
        layer_find_struct(given, VK_STRUCTURE_TYPE_IMAGE_STENCIL_USAGE_CREATE_INFO);
    const void *chain = NULL;
    if (formats) {
        copy->formats = *formats;
        copy->formats.pNext = chain;
        chain = &copy->formats;
    }
    if (stencil) {
        copy->stencil = *stencil;
        copy->stencil.pNext = chain;
        chain = &copy->stencil;
    }
    return chain;
}

VkResult ask_driver_about_image(VkPhysicalDevice physical,
                                const VkPhysicalDeviceImageFormatInfo2 *info,
                                VkImageFormatProperties2 *properties)
{
    PFN_vkGetPhysicalDeviceImageFormatProperties2 ask =
        layer_instance_of(physical)->next.GetPhysicalDeviceImageFormatProperties2;
    const VkPhysicalDeviceExternalImageFormatInfo *external =
        layer_find_struct(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    const VkPhysicalDeviceImageDrmFormatModifierInfoEXT *asked = layer_find_struct(
        info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_DRM_FORMAT_MODIFIER_INFO_EXT);
    if (!asked && !(external && external->handleType == DMA_BUF))
        return ask(physical, info, properties);

    VkImageFormatProperties *limits = &properties->imageFormatProperties;
    if (asked && (!find_modifier(asked->drmFormatModifier) || !has_modifiers(info->format) ||
                  info->type != VK_IMAGE_TYPE_2D || info->flags & VK_IMAGE_CREATE_DISJOINT_BIT)) {
        *limits = (VkImageFormatProperties){0};
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    }
    struct image_chain chain;
    VkPhysicalDeviceImageFormatInfo2 plain = *info;
    plain.pNext = copy_chain(&chain, info);
    plain.tiling = asked ? VK_IMAGE_TILING_LINEAR : info->tiling;
    VkResult result = ask(physical, &plain, properties);
    if (result == VK_SUCCESS && asked)
        limits->maxMipLevels = limits->maxArrayLayers = limits->sampleCounts = 1;
    return result;
}

static VkResult create_plain(struct device *device, VkImageCreateInfo info,
                             const VkAllocationCallbacks *allocator, VkImage *handle)
{
    struct image_chain chain;
    const void *rest = copy_chain(&chain, info.pNext);
    info.pNext = &(VkExternalMemoryImageCreateInfo){
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, rest, OPAQUE_MEMORY};
    if (info.tiling == WITH_MODIFIER)
        info.tiling = VK_IMAGE_TILING_LINEAR;
    return device->driver->next.CreateImage(device->driver->handle, &info, allocator, handle);
}

static VkSubresourceLayout drivers_layout(struct device *device, VkImage handle)
{
    VkSubresourceLayout layout;
    device->driver->next.GetImageSubresourceLayout(
        device->driver->handle, handle, &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT}, &layout);
    return layout;
}

/* A wider image has a wider pitch. Only copies cannot tell it from the one that was asked for. */
static uint32_t width_for_pitch(struct device *device, VkImageCreateInfo info, VkDeviceSize pitch)
{
    uint32_t width = info.extent.width;
    VkImage sample;
    info.extent.width = ROW_ALIGNMENT;
    if (info.usage & ~TRANSFERS || create_plain(device, info, NULL, &sample) != VK_SUCCESS)
        return width;
    VkDeviceSize pixel = drivers_layout(device, sample).rowPitch / ROW_ALIGNMENT;
    device->driver->next.DestroyImage(device->driver->handle, sample, NULL);

    VkPhysicalDeviceProperties properties;
    device->driver->instance->next.GetPhysicalDeviceProperties(device->driver->physical,
                                                               &properties);
    return pitch / pixel <= properties.limits.maxImageDimension2D ? MAX(width, pitch / pixel)
                                                                  : width;
}

static const struct modifier *choose(const VkImageDrmFormatModifierListCreateInfoEXT *list)
{
    for (size_t i = 0; list && i < MODIFIER_COUNT; i++)
        for (uint32_t listed = 0; listed < list->drmFormatModifierCount; listed++)
            if (list->pDrmFormatModifiers[listed] == modifiers[i].value)
                return &modifiers[i];
    return NULL;
}

/* False if the planes cannot be as `given`. */
static bool place_planes(struct layout *layout,
                         const VkImageDrmFormatModifierExplicitCreateInfoEXT *given)
{
    VkSubresourceLayout *planes = layout->planes;
    if (given->drmFormatModifierPlaneCount != layout->modifier->planes)
        return false;
    for (uint32_t i = 0; i < layout->modifier->planes; i++) {
        planes[i].offset = given->pPlaneLayouts[i].offset;
        if (planes[i].offset % PLANE_ALIGNMENT || planes[i].offset > UINT32_MAX ||
            given->pPlaneLayouts[i].rowPitch != planes[i].rowPitch)
            return false;
    }
    return planes[PIXELS].offset >= planes[METADATA].offset + planes[METADATA].size ||
           planes[METADATA].offset >= planes[PIXELS].offset + planes[PIXELS].size;
}

/* In a dma_buf the rows that the driver adds need no room, as its mapping goes on past its end. */
static void lay_out(struct layout *layout, VkSubresourceLayout drivers, uint32_t height,
                    bool is_dma_buf)
{
    VkSubresourceLayout *planes = layout->planes;
    if (layout->modifier->planes > METADATA)
        planes[METADATA] = (VkSubresourceLayout){0, METADATA_SIZE, PLANE_ALIGNMENT};
    planes[PIXELS] = (VkSubresourceLayout){planes[METADATA].size,
                                           is_dma_buf ? drivers.rowPitch * height : drivers.size,
                                           drivers.rowPitch};
}

static void finish_layout(struct object *object)
{
    (void)object;
}

static void destroy_image(VkDevice owner, VkImage handle, const VkAllocationCallbacks *allocator)
{
    objects_remove(&device_of(owner)->objects, VK_OBJECT_TYPE_IMAGE, (uint64_t)handle);
    layer_device_of(owner)->next.DestroyImage(owner, handle, allocator);
}

static VkResult create_with_modifier(struct device *device, VkImageCreateInfo info, bool is_dma_buf,
                                     const VkAllocationCallbacks *allocator, VkImage *handle)
{
    const VkImageDrmFormatModifierExplicitCreateInfoEXT *given = layer_find_struct(
        info.pNext, VK_STRUCTURE_TYPE_IMAGE_DRM_FORMAT_MODIFIER_EXPLICIT_CREATE_INFO_EXT);
    const struct modifier *modifier =
        given ? find_modifier(given->drmFormatModifier)
              : choose(layer_find_struct(
                    info.pNext, VK_STRUCTURE_TYPE_IMAGE_DRM_FORMAT_MODIFIER_LIST_CREATE_INFO_EXT));
    if (!modifier || (given && !given->drmFormatModifierPlaneCount))
        return VK_ERROR_INVALID_DRM_FORMAT_MODIFIER_PLANE_LAYOUT_EXT;
    if (given)
        info.extent.width = width_for_pitch(device, info, given->pPlaneLayouts[PIXELS].rowPitch);

    struct layout *layout = calloc(1, sizeof(*layout));
    VkResult result =
        layout ? create_plain(device, info, allocator, handle) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        free(layout);
        return result;
    }
    layout->object = (struct object){
        .type = VK_OBJECT_TYPE_IMAGE, .handle = (uint64_t)*handle, .finish = finish_layout};
    layout->modifier = modifier;
    lay_out(layout, drivers_layout(device, *handle), info.extent.height, is_dma_buf);
    objects_add(&device->objects, &layout->object);
    if (!given || place_planes(layout, given))
        return VK_SUCCESS;
    destroy_image(device->driver->handle, *handle, allocator);
    *handle = VK_NULL_HANDLE;
    return VK_ERROR_INVALID_DRM_FORMAT_MODIFIER_PLANE_LAYOUT_EXT;
}

static VkResult create_image(VkDevice owner, const VkImageCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkImage *handle)
{
    struct device *device = device_of(owner);
    const VkExternalMemoryImageCreateInfo *external =
        layer_find_struct(info, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
    bool is_dma_buf = external && external->handleTypes & DMA_BUF;
    if (info->tiling == WITH_MODIFIER)
        return create_with_modifier(device, *info, is_dma_buf, allocator, handle);
    if (is_dma_buf)
        return create_plain(device, *info, allocator, handle);
    return device->driver->next.CreateImage(owner, info, allocator, handle);
}

/* NULL for an image without a modifier. */
static const struct layout *layout_of(struct device *device, VkImage handle)
{
    return objects_find(&device->objects, VK_OBJECT_TYPE_IMAGE, (uint64_t)handle);
}

static VkDeviceSize offset_of_pixels(VkDevice owner, VkImage handle)
{
    const struct layout *layout = layout_of(device_of(owner), handle);
    return layout ? layout->planes[PIXELS].offset : 0;
}

static VkResult bind_image(VkDevice owner, VkImage handle, VkDeviceMemory memory,
                           VkDeviceSize offset)
{
    return layer_device_of(owner)->next.BindImageMemory(owner, handle, memory,
                                                        offset + offset_of_pixels(owner, handle));
}

static VkResult bind_images(VkDevice owner, uint32_t count, const VkBindImageMemoryInfo *infos)
{
    VkResult worst = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        VkBindImageMemoryInfo info = infos[i];
        info.memoryOffset += offset_of_pixels(owner, info.image);
        VkResult result = layer_device_of(owner)->next.BindImageMemory2(owner, 1, &info);
        worst = result == VK_SUCCESS ? worst : result;
    }
    return worst;
}

static void cover_planes(const struct layout *layout, VkMemoryRequirements *needs)
{
    if (!layout)
        return;
    needs->size = 0;
    for (uint32_t i = 0; i < layout->modifier->planes; i++)
        needs->size = MAX(needs->size, layout->planes[i].offset + layout->planes[i].size);
}

static void get_needs(VkDevice owner, VkImage handle, VkMemoryRequirements *needs)
{
    layer_device_of(owner)->next.GetImageMemoryRequirements(owner, handle, needs);
    cover_planes(layout_of(device_of(owner), handle), needs);
}

static void get_needs2(VkDevice owner, const VkImageMemoryRequirementsInfo2 *info,
                       VkMemoryRequirements2 *needs)
{
    layer_device_of(owner)->next.GetImageMemoryRequirements2(owner, info, needs);
    cover_planes(layout_of(device_of(owner), info->image), &needs->memoryRequirements);
}

static void get_plane(VkDevice owner, VkImage handle, const VkImageSubresource *subresource,
                      VkSubresourceLayout *plane)
{
    const struct layout *layout = layout_of(device_of(owner), handle);
    bool metadata = subresource->aspectMask == VK_IMAGE_ASPECT_MEMORY_PLANE_1_BIT_EXT;
    if (layout)
        *plane = layout->planes[metadata ? METADATA : PIXELS];
    else
        layer_device_of(owner)->next.GetImageSubresourceLayout(owner, handle, subresource, plane);
}

static VkResult get_modifier(VkDevice owner, VkImage handle,
                             VkImageDrmFormatModifierPropertiesEXT *properties)
{
    const struct layout *layout = layout_of(device_of(owner), handle);
    if (!layout)
        return VK_ERROR_UNKNOWN;
    properties->drmFormatModifier = layout->modifier->value;
    return VK_SUCCESS;
}

const struct layer_hook modifier_hooks[] = {
    LAYER_HOOK(GetPhysicalDeviceFormatProperties2, get_format_properties),
    LAYER_HOOK(CreateImage, create_image),
    LAYER_HOOK(DestroyImage, destroy_image),
    LAYER_HOOK(BindImageMemory, bind_image),
    LAYER_HOOK(BindImageMemory2, bind_images),
    LAYER_HOOK(GetImageMemoryRequirements, get_needs),
    LAYER_HOOK(GetImageMemoryRequirements2, get_needs2),
    LAYER_HOOK(GetImageSubresourceLayout, get_plane),
    LAYER_ADDED_HOOK(GetImageDrmFormatModifierPropertiesEXT, get_modifier),
    {0},
};
