#include "shared/vulkan/image.h"

#include "shared/vulkan/modifiers.h"
#include "shared/vulkan/scratch_image.h"

static VkImageType type_of(enum image_shape shape)
{
    if (shape == IMAGE_3D)
        return VK_IMAGE_TYPE_3D;
    return shape == IMAGE_1D || shape == IMAGE_1D_ARRAY ? VK_IMAGE_TYPE_1D : VK_IMAGE_TYPE_2D;
}

VkImageSubresourceLayers vulkan_layers(const struct image_spec *image)
{
    bool layered = image->shape == IMAGE_1D_ARRAY || image->shape == IMAGE_2D_ARRAY;
    return (VkImageSubresourceLayers){vulkan_aspect(image->format), image->level, 0,
                                      layered ? image->slices : 1};
}

VkImageSubresourceRange vulkan_used_range(const struct image_spec *image)
{
    return (VkImageSubresourceRange){vulkan_aspect(image->format), image->level, 1, 0,
                                     VK_REMAINING_ARRAY_LAYERS};
}

struct vulkan_regions vulkan_image_regions(const struct image_spec *image)
{
    VkBufferImageCopy whole = {
        .imageSubresource = vulkan_layers(image),
        .imageExtent = {image->width, image->height, image->shape == IMAGE_3D ? image->slices : 1},
    };
    if (!image->format.planar)
        return (struct vulkan_regions){1, {whole}};
    VkBufferImageCopy luma = whole, chroma = whole;
    luma.imageSubresource.aspectMask = VK_IMAGE_ASPECT_PLANE_0_BIT;
    luma.imageExtent.height = luma_rows(image);
    chroma.imageSubresource.aspectMask = VK_IMAGE_ASPECT_PLANE_1_BIT;
    chroma.imageExtent = (VkExtent3D){image->width / 2, luma_rows(image) / 2, 1};
    chroma.bufferOffset = packed_pitches(image).row * luma_rows(image);
    return (struct vulkan_regions){2, {luma, chroma}};
}

/* The largest side that halves to this one, so that every level rounds down. */
static uint32_t first_level_side(const struct image_spec *image, uint32_t side)
{
    return ((side + image->margin + 1) << image->level) - 1;
}

static VkImageTiling tiling_of(const struct memory_spec *spec)
{
    if (spec->image.modifier.form != NO_MODIFIER)
        return VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT;
    return spec->image.linear ? VK_IMAGE_TILING_LINEAR : VK_IMAGE_TILING_OPTIMAL;
}

static VkImageCreateInfo describe(const struct memory_spec *spec)
{
    const struct image_spec *image = &spec->image;
    VkExtent3D extent = vulkan_image_regions(image).list[0].imageExtent;
    unsigned routes = spec->routes[API_VULKAN];
    VkImageUsageFlags attachment = image->format.depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                       : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    extent.width = first_level_side(image, extent.width);
    if (type_of(image->shape) != VK_IMAGE_TYPE_1D)
        extent.height = first_level_side(image, extent.height);
    if (image->shape == IMAGE_3D)
        extent.depth = ((extent.depth + 1) << image->level) - 1;
    return (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = (image->format.srgb_views ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0) |
                 (image->disjoint ? VK_IMAGE_CREATE_DISJOINT_BIT : 0),
        .imageType = type_of(image->shape),
        .format = vulkan_format(image->format),
        .extent = extent,
        .mipLevels = image->level + 1,
        .arrayLayers = vulkan_layers(image).layerCount,
        .samples = image->shape == IMAGE_MULTISAMPLED ? SAMPLE_COUNT : 1,
        .tiling = tiling_of(spec),
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (routes & BIT(BY_SAMPLER) ? VK_IMAGE_USAGE_SAMPLED_BIT : 0) |
                 (routes & BIT(BY_KERNEL) ? VK_IMAGE_USAGE_STORAGE_BIT : 0) |
                 (spec->usage != USAGE_STORAGE ? attachment : 0),
    };
}

VkFormatFeatureFlags vulkan_image_features(VkPhysicalDevice device, const struct memory_spec *spec)
{
    const struct image_spec *image = &spec->image;
    if (image->modifier.form != NO_MODIFIER)
        return vulkan_modifier_features(device, vulkan_format(image->format),
                                        image->modifier.value);
    VkFormatProperties own, view;
    vkGetPhysicalDeviceFormatProperties(device, vulkan_format(image->format), &own);
    vkGetPhysicalDeviceFormatProperties(device, vulkan_view_format(image->format), &view);
    return (image->linear ? own.linearTilingFeatures : own.optimalTilingFeatures) &
           ((image->linear ? view.linearTilingFeatures : view.optimalTilingFeatures) |
            VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT);
}

static bool format_allows(VkFormatFeatureFlags features, const VkImageCreateInfo *info)
{
#define FOR_USAGE(name, feature) (info->usage & VK_IMAGE_USAGE_##name##_BIT ? VK_FORMAT_FEATURE_##feature##_BIT : 0)
    VkFormatFeatureFlags needed =
        VK_FORMAT_FEATURE_TRANSFER_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_DST_BIT |
        FOR_USAGE(SAMPLED, SAMPLED_IMAGE) | FOR_USAGE(STORAGE, STORAGE_IMAGE) |
        FOR_USAGE(COLOR_ATTACHMENT, COLOR_ATTACHMENT) |
        FOR_USAGE(DEPTH_STENCIL_ATTACHMENT, DEPTH_STENCIL_ATTACHMENT) |
        (info->flags & VK_IMAGE_CREATE_DISJOINT_BIT ? VK_FORMAT_FEATURE_DISJOINT_BIT : 0);
#undef FOR_USAGE
    return (features & needed) == needed;
}

static bool within(const VkImageFormatProperties *limits, const VkImageCreateInfo *info)
{
    return info->extent.width <= limits->maxExtent.width &&
           info->extent.height <= limits->maxExtent.height &&
           info->extent.depth <= limits->maxExtent.depth &&
           info->arrayLayers <= limits->maxArrayLayers && info->mipLevels <= limits->maxMipLevels &&
           info->samples & limits->sampleCounts;
}

VkExternalMemoryProperties vulkan_image_sharing(VkPhysicalDevice device,
                                                const struct memory_spec *spec)
{
    bool has_modifier = spec->image.modifier.form != NO_MODIFIER;
    if (has_modifier && spec->image.modifier.value == ANY_MODIFIER)
        return vulkan_any_modifier_sharing(device, spec);
    const VkImageCreateInfo image = describe(spec);
    uint32_t families[FAMILY_COUNT];
    uint32_t sharers = spec->concurrent ? vulkan_list_families(device, families) : 0;
    const VkPhysicalDeviceImageDrmFormatModifierInfoEXT modifier = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_DRM_FORMAT_MODIFIER_INFO_EXT,
        .drmFormatModifier = spec->image.modifier.value,
        .sharingMode = sharers > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = sharers,
        .pQueueFamilyIndices = families,
    };
    const VkPhysicalDeviceExternalImageFormatInfo external = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
        .pNext = has_modifier ? &modifier : NULL,
        .handleType = vulkan_memory_handle(spec->handle),
    };
    const VkPhysicalDeviceImageFormatInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = &external,
        .format = image.format,
        .type = image.imageType,
        .tiling = image.tiling,
        .usage = image.usage,
        .flags = image.flags,
    };
    VkExternalImageFormatProperties sharing = {VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
    VkImageFormatProperties2 properties = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2, &sharing};
    note_call("vkGetPhysicalDeviceImageFormatProperties2");
    if (!format_allows(vulkan_image_features(device, spec), &image) ||
        vkGetPhysicalDeviceImageFormatProperties2(device, &info, &properties) != VK_SUCCESS ||
        !within(&properties.imageFormatProperties, &image))
        return (VkExternalMemoryProperties){0};
    /* A disjoint image cannot be dedicated (VUID 01797). */
    if (spec->image.disjoint && sharing.externalMemoryProperties.externalMemoryFeatures &
                                    VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT)
        return (VkExternalMemoryProperties){0};
    return sharing.externalMemoryProperties;
}

/*
 * The writing shader names no format. The device's feature for that covers a fixed list, which has
 * all of handoff's formats but BGRA; beyond it, only a format's own feature says so.
 */
static bool stores_without_format(const struct vulkan_session *session,
                                  const struct memory_spec *spec)
{
    const struct image_spec *image = &spec->image;
    if (!session->writes_any_format || image->format.depth || image->shape == IMAGE_MULTISAMPLED)
        return false;
    if (spec->image.modifier.form != NO_MODIFIER || !session->has_format_features_2)
        return !image->format.blue_first;
    VkFormatProperties3 format = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    vkGetPhysicalDeviceFormatProperties2(
        session->physical, vulkan_format(image->format),
        &(VkFormatProperties2){VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &format});
    return (image->linear ? format.linearTilingFeatures : format.optimalTilingFeatures) &
           VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
}

/* `spec->routes`, and those that add nothing to the usage of an image that has them. */
static unsigned all_routes(const struct vulkan_session *session, const struct memory_spec *spec)
{
    bool draws = session->queues[FAMILY_GRAPHICS].family.draws;
    unsigned routes =
        spec->routes[API_VULKAN] | BIT(BY_CLEAR) | vulkan_scratch_routes(session, spec);
    if (spec->usage != USAGE_STORAGE && draws)
        routes |= BIT(BY_DRAW) | BIT(BY_LOAD_OP) | BIT(BY_PASS_CLEAR);
    if (spec->image.format.planar)
        return BIT(BY_COPY);
    if (spec->image.shape == IMAGE_MULTISAMPLED)
        return draws && routes & BIT(BY_SAMPLER) ? routes & ~BIT(BY_COPY) : 0;
    return draws || !spec->image.format.depth ? routes : 0;
}

/* Shaders read only sampled images, so no feature for reading without a format is needed. */
struct answer vulkan_query_image(const struct step *step)
{
    static const unsigned choices[] = {BIT(BY_COPY) | BIT(BY_SAMPLER) | BIT(BY_KERNEL),
                                       BIT(BY_COPY) | BIT(BY_SAMPLER), BIT(BY_COPY)};
    struct vulkan_session *session = vulkan_session(step);
    VkExternalMemoryFeatureFlags needed =
        VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT |
        (step->also_imported ? VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT : 0);
    struct memory_spec spec = step->memory;
    /* Whether the device offers a second handle type is asked before the export. */
    spec.two_types = false;
    vulkan_settle_tiling(session->physical, &spec);
    bool stores = spec.usage != USAGE_GRAPHICS && stores_without_format(session, &spec);
    size_t end = COUNT_OF(choices) - (spec.handover == HANDOVER_SHADER_READ);
    for (size_t i = spec.image.format.planar ? 2 : !stores; i < end; i++) {
        spec.routes[API_VULKAN] = choices[i];
        if (!(needed & ~vulkan_image_sharing(session->physical, &spec).externalMemoryFeatures) &&
            vulkan_takes_layout((struct vulkan_memory){session, spec}))
            return (struct answer){ANSWER_ROUTES, .routes = all_routes(session, &spec)};
    }
    return (struct answer){ANSWER_ROUTES, .routes = 0};
}

static VkSubresourceLayout layout_of(const struct vulkan_memory *memory, VkImageAspectFlags aspect)
{
    VkSubresourceLayout layout;
    vkGetImageSubresourceLayout(memory->session->device, memory->image,
                                &(VkImageSubresource){aspect}, &layout);
    return layout;
}

/* Only the pitches that the shape has are defined. */
static void note_pitches(struct vulkan_memory *memory)
{
    enum image_shape shape = memory->spec.image.shape;
    const struct vulkan_regions regions = vulkan_image_regions(&memory->spec.image);
    const VkSubresourceLayout layout =
        layout_of(memory, regions.list[0].imageSubresource.aspectMask);
    if (memory->spec.image.format.planar) {
        const VkSubresourceLayout chroma = layout_of(memory, VK_IMAGE_ASPECT_PLANE_1_BIT);
        memory->layout.first_chroma = chroma.offset;
        memory->layout.chroma_pitch = chroma.rowPitch;
    }
    memory->layout.first_pixel = layout.offset;
    memory->layout.pitches.row = layout.rowPitch;
    if (shape == IMAGE_3D)
        memory->layout.pitches.slice = layout.depthPitch;
    else if (shape == IMAGE_1D_ARRAY || shape == IMAGE_2D_ARRAY)
        memory->layout.pitches.slice = layout.arrayPitch;
}

static bool try_to_create(struct vulkan_memory *memory)
{
    VkImageCreateInfo info = describe(&memory->spec);
    info.pNext = &(VkExternalMemoryImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = vulkan_handle_types_of(&memory->spec),
    };
    memory->usage = info.usage;
    const VkImageCreateInfo sharing = {SHARING_MODE(memory)};
    info.sharingMode = sharing.sharingMode;
    info.queueFamilyIndexCount = sharing.queueFamilyIndexCount;
    info.pQueueFamilyIndices = sharing.pQueueFamilyIndices;
    if (memory->spec.image.modifier.form != NO_MODIFIER)
        return vulkan_create_with_modifier(memory, info);
    VK_OK(vkCreateImage(memory->session->device, &info, NULL, &memory->image));
    if (memory->spec.image.linear)
        note_pitches(memory);
    return true;
}

bool vulkan_takes_layout(struct vulkan_memory sample)
{
    const struct modifier_spec *asked = &sample.spec.image.modifier;
    if (asked->form != MODIFIER_BY_LAYOUT)
        return true;
    bool taken = try_to_create(&sample);
    vulkan_destroy_memory(&sample);
    if (!taken && !asked->offset && !asked->row_pitch)
        advise("refuses the layout that the exporter reported for %s (A-21)",
               image_title(&sample.spec.image));
    return taken;
}

void vulkan_create_image(struct vulkan_memory *memory)
{
    if (!try_to_create(memory))
        fail_case("refuses a layout of %s that it has just accepted",
                  image_title(&memory->spec.image));
}

VkSampleCountFlagBits vulkan_samples(const struct vulkan_memory *image)
{
    return image->multisampled || image->spec.image.shape == IMAGE_MULTISAMPLED
               ? VK_SAMPLE_COUNT_4_BIT
               : VK_SAMPLE_COUNT_1_BIT;
}

static void create_view(const struct vulkan_memory *memory, VkFormat format,
                        VkImageUsageFlags usage, VkImageView *view)
{
    static const VkImageViewType view_types[] = {
        [VK_IMAGE_TYPE_1D] = VK_IMAGE_VIEW_TYPE_1D_ARRAY,
        [VK_IMAGE_TYPE_2D] = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
        [VK_IMAGE_TYPE_3D] = VK_IMAGE_VIEW_TYPE_3D,
    };
    const VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .pNext = &(VkImageViewUsageCreateInfo){VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                               .usage = usage},
        .image = memory->image,
        .viewType = view_types[type_of(memory->spec.image.shape)],
        .format = format,
        .subresourceRange = vulkan_used_range(&memory->spec.image),
    };
    VK_OK(vkCreateImageView(memory->session->device, &info, NULL, view));
}

VkImageView vulkan_image_view(struct vulkan_memory *memory)
{
    if (!memory->view)
        create_view(memory, vulkan_view_format(memory->spec.image.format),
                    memory->usage & ~VK_IMAGE_USAGE_STORAGE_BIT, &memory->view);
    return memory->view;
}

VkImageView vulkan_storage_view(struct vulkan_memory *memory)
{
    if (!memory->storage_view)
        create_view(memory, vulkan_format(memory->spec.image.format), VK_IMAGE_USAGE_STORAGE_BIT,
                    &memory->storage_view);
    return memory->storage_view;
}

/* The core's handle types, most of which only Windows has. */
void vulkan_query_every_type(const struct step *step)
{
    VkPhysicalDeviceExternalImageFormatInfo external = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO};
    const VkPhysicalDeviceImageFormatInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = &external,
        .format = VK_FORMAT_R8G8B8A8_UNORM,
        .type = VK_IMAGE_TYPE_2D,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
    };
    VkPhysicalDevice device = vulkan_session(step)->physical;
    note_call("vkGetPhysicalDeviceImageFormatProperties2");
    for (uint32_t type = 1; type <= VK_EXTERNAL_MEMORY_HANDLE_TYPE_D3D12_RESOURCE_BIT; type *= 2) {
        VkExternalImageFormatProperties sharing = {
            VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
        VkImageFormatProperties2 answer = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2, &sharing};
        external.handleType = type;
        if (vkGetPhysicalDeviceImageFormatProperties2(device, &info, &answer) == VK_SUCCESS &&
            !sharing.externalMemoryProperties.externalMemoryFeatures)
            fail_case("supports an image with the handle type %#x, which it can neither export "
                      "nor import; expected VK_ERROR_FORMAT_NOT_SUPPORTED",
                      type);
    }
}
