#include "shared/vulkan/modifiers.h"

#include <inttypes.h>

#include "shared/vulkan/image.h"

#define BOTH_WAYS                                                                                  \
    (VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT)

struct offered {
    VkDrmFormatModifierPropertiesEXT *list;
    uint32_t count;
};

static void ask_about_format(VkPhysicalDevice device, VkFormat format, void *chain)
{
    note_call("vkGetPhysicalDeviceFormatProperties2");
    vkGetPhysicalDeviceFormatProperties2(
        device, format, &(VkFormatProperties2){VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, chain});
}

static struct offered offered_for(VkPhysicalDevice device, VkFormat format)
{
    if (!vulkan_has_extension(device, VK_EXT_IMAGE_DRM_FORMAT_MODIFIER_EXTENSION_NAME))
        return (struct offered){0};
    VkDrmFormatModifierPropertiesListEXT list = {
        VK_STRUCTURE_TYPE_DRM_FORMAT_MODIFIER_PROPERTIES_LIST_EXT};
    ask_about_format(device, format, &list);
    list.pDrmFormatModifierProperties =
        case_alloc(list.drmFormatModifierCount * sizeof *list.pDrmFormatModifierProperties);
    ask_about_format(device, format, &list);
    return (struct offered){list.pDrmFormatModifierProperties, list.drmFormatModifierCount};
}

VkDrmFormatModifierPropertiesEXT vulkan_modifier(VkPhysicalDevice device, VkFormat format,
                                                 uint64_t value)
{
    struct offered offered = offered_for(device, format);
    for (uint32_t i = 0; i < offered.count; i++)
        if (offered.list[i].drmFormatModifier == value)
            return offered.list[i];
    return (VkDrmFormatModifierPropertiesEXT){0};
}

VkFormatFeatureFlags vulkan_modifier_features(VkPhysicalDevice device, VkFormat format,
                                              uint64_t value)
{
    if (value != ANY_MODIFIER)
        return vulkan_modifier(device, format, value).drmFormatModifierTilingFeatures;
    struct offered offered = offered_for(device, format);
    VkFormatFeatureFlags common = ~0U;
    for (uint32_t i = 0; i < offered.count; i++)
        common &= offered.list[i].drmFormatModifierTilingFeatures;
    return common;
}

struct answer vulkan_query_modifier(const struct step *step)
{
    struct offered offered =
        offered_for(vulkan_session(step)->physical, vulkan_format(step->memory.image.format));
    return (struct answer){ANSWER_MODIFIER,
                           .modifier = step->position < offered.count
                                           ? offered.list[step->position].drmFormatModifier
                                           : ANY_MODIFIER};
}

struct candidates {
    uint64_t *values;
    uint32_t count;
    VkExternalMemoryProperties sharing;
};

static struct candidates every_candidate(VkPhysicalDevice device, struct memory_spec spec)
{
    struct offered offered = offered_for(device, vulkan_format(spec.image.format));
    struct candidates found = {case_alloc(offered.count * sizeof *found.values)};
    for (uint32_t i = 0; i < offered.count; i++) {
        spec.image.modifier.value = offered.list[i].drmFormatModifier;
        if (spec.image.modifier.value == ANY_MODIFIER)
            continue;
        VkExternalMemoryProperties sharing = vulkan_image_sharing(device, &spec);
        if ((sharing.externalMemoryFeatures & BOTH_WAYS) != BOTH_WAYS)
            continue;
        if (found.count == 0)
            found.sharing = sharing;
        found.sharing.externalMemoryFeatures |= sharing.externalMemoryFeatures;
        found.sharing.compatibleHandleTypes &= sharing.compatibleHandleTypes;
        found.values[found.count++] = spec.image.modifier.value;
    }
    return found;
}

VkExternalMemoryProperties vulkan_any_modifier_sharing(VkPhysicalDevice device,
                                                       const struct memory_spec *spec)
{
    return every_candidate(device, *spec).sharing;
}

/* The answer must not depend on the routes, which are chosen afterwards. */
void vulkan_settle_tiling(VkPhysicalDevice device, struct memory_spec *spec)
{
    struct memory_spec plainest = *spec;
    plainest.routes[API_VULKAN] = BIT(BY_COPY);
    if (spec->handle == HANDLE_DMA_BUF && can_have_modifier(&spec->image) && spec->image.linear &&
        spec->image.modifier.form == NO_MODIFIER &&
        !vulkan_image_sharing(device, &plainest).externalMemoryFeatures)
        spec->image.modifier = (struct modifier_spec){MODIFIER_LINEAR, MODIFIER_BY_LIST};
}

static void note_layout(struct vulkan_memory *memory, VkFormat format, struct candidates asked)
{
    const struct vulkan_session *session = memory->session;
    VkImageDrmFormatModifierPropertiesEXT chosen = {
        VK_STRUCTURE_TYPE_IMAGE_DRM_FORMAT_MODIFIER_PROPERTIES_EXT};
    VK_OK(session->khr.vkGetImageDrmFormatModifierPropertiesEXT(session->device, memory->image,
                                                                &chosen));
    bool was_asked = false;
    for (uint32_t i = 0; i < asked.count; i++)
        was_asked |= asked.values[i] == chosen.drmFormatModifier;
    if (!was_asked)
        fail_case("reports the modifier %#" PRIx64 " for an image that was not created with it "
                  "(VK-XMEM-18)",
                  chosen.drmFormatModifier);

    struct modifier_layout *layout = &memory->layout.modifier;
    *layout = (struct modifier_layout){
        chosen.drmFormatModifier,
        vulkan_modifier(session->physical, format, chosen.drmFormatModifier)
            .drmFormatModifierPlaneCount};
    if (layout->plane_count == 0 || layout->plane_count > MOST_MEMORY_PLANES)
        fail_case("gives the modifier %#" PRIx64 " %u memory planes", layout->value,
                  layout->plane_count);
    for (uint32_t i = 0; i < layout->plane_count; i++) {
        VkSubresourceLayout plane;
        vkGetImageSubresourceLayout(
            session->device, memory->image,
            &(VkImageSubresource){VK_IMAGE_ASPECT_MEMORY_PLANE_0_BIT_EXT << i}, &plane);
        layout->planes[i].offset = plane.offset;
        layout->planes[i].row_pitch = plane.rowPitch;
    }
}

/* An importer that is told so would take the luma for the chroma. */
static void expect_planes_apart(const struct vulkan_memory *memory, VkImageCreateInfo info)
{
    const struct modifier_layout *layout = &memory->layout.modifier;
    if (memory->spec.image.format.planar && !(info.flags & VK_IMAGE_CREATE_DISJOINT_BIT) &&
        layout->plane_count > 1 && layout->planes[0].offset == layout->planes[1].offset)
        fail_with(&(struct evidence){SOURCE_LINE, FAILURE_BEHAVIOUR, .rule = "VK-XMEM-18"},
                  "reports memory planes 0 and 1 of %s both at offset %" PRIu64,
                  image_title(&memory->spec.image), layout->planes[0].offset);
}

static void create_by_list(struct vulkan_memory *memory, VkImageCreateInfo info)
{
    uint64_t value = memory->spec.image.modifier.value;
    struct candidates candidates = value == ANY_MODIFIER
                                       ? every_candidate(memory->session->physical, memory->spec)
                                       : (struct candidates){&value, 1};
    const VkImageDrmFormatModifierListCreateInfoEXT list = {
        VK_STRUCTURE_TYPE_IMAGE_DRM_FORMAT_MODIFIER_LIST_CREATE_INFO_EXT, info.pNext,
        candidates.count, candidates.values};
    info.pNext = &list;
    VK_OK(vkCreateImage(memory->session->device, &info, NULL, &memory->image));
    note_layout(memory, info.format, candidates);
    expect_planes_apart(memory, info);
}

/* The layout stays as it was stated: the pixels must be there, whatever the driver reports. */
static bool create_by_layout(struct vulkan_memory *memory, VkImageCreateInfo info)
{
    struct modifier_layout stated = memory->layout.modifier;
    VkSubresourceLayout planes[MOST_MEMORY_PLANES] = {0};
    for (uint32_t i = 0; i < stated.plane_count; i++)
        planes[i] = (VkSubresourceLayout){stated.planes[i].offset, 0, stated.planes[i].row_pitch};
    const VkImageDrmFormatModifierExplicitCreateInfoEXT explicit = {
        VK_STRUCTURE_TYPE_IMAGE_DRM_FORMAT_MODIFIER_EXPLICIT_CREATE_INFO_EXT, info.pNext,
        stated.value, stated.plane_count, planes};
    info.pNext = &explicit;
    VkImage image;
    note_call("vkCreateImage");
    VkResult result = vkCreateImage(memory->session->device, &info, NULL, &image);
    if (result == VK_ERROR_INVALID_DRM_FORMAT_MODIFIER_PLANE_LAYOUT_EXT)
        return false;
    vulkan_check(result, "vkCreateImage");
    memory->image = image;
    note_layout(memory, info.format, (struct candidates){&(uint64_t){stated.value}, 1});
    memory->layout.modifier = stated;
    return true;
}

/* Otherwise reading the image through a mapping would leave its memory. */
static void expect_room_for_rows(const struct vulkan_memory *memory)
{
    const struct image_spec *image = &memory->spec.image;
    uint64_t end = memory->layout.first_pixel + memory->layout.pitches.row * (image->height - 1) +
                   (uint64_t)image->width * pixel_size(image->format);
    VkMemoryRequirements2 needs = {VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    vkGetImageMemoryRequirements2(
        memory->session->device,
        &(VkImageMemoryRequirementsInfo2){VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2,
                                          .image = memory->image},
        &needs);
    if (needs.memoryRequirements.size < end)
        fail_case("asks for %" PRIu64 " bytes for %s, whose layout ends at byte %" PRIu64,
                  needs.memoryRequirements.size, image_title(image), end);
}

/* Only the driver knows what planes a modifier has, so they are those of a sample. */
static void plan_layout(struct vulkan_memory *memory, VkImageCreateInfo info)
{
    const struct modifier_spec *asked = &memory->spec.image.modifier;
    struct modifier_layout *layout = &memory->layout.modifier;
    create_by_list(memory, info);
    vkDestroyImage(memory->session->device, memory->image, NULL);
    memory->image = VK_NULL_HANDLE;
    for (uint32_t i = 0; i < layout->plane_count; i++)
        layout->planes[i].offset += asked->offset;
    if (asked->row_pitch)
        layout->planes[0].row_pitch = asked->row_pitch;
}

bool vulkan_create_with_modifier(struct vulkan_memory *memory, VkImageCreateInfo info)
{
    const struct modifier_layout *layout = &memory->layout.modifier;
    bool by_list = memory->spec.image.modifier.form == MODIFIER_BY_LIST;
    if (by_list)
        create_by_list(memory, info);
    else if (layout->plane_count == 0)
        plan_layout(memory, info);
    if (!by_list && !create_by_layout(memory, info))
        return false;
    if (memory->spec.image.linear) {
        memory->layout.first_pixel = layout->planes[0].offset;
        memory->layout.pitches.row = layout->planes[0].row_pitch;
        memory->layout.first_chroma = layout->planes[1].offset;
        memory->layout.chroma_pitch = layout->planes[1].row_pitch;
        if (!memory->spec.image.format.planar)
            expect_room_for_rows(memory);
    }
    return true;
}
