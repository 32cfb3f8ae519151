#include "producers/vulkan/write_image.h"

#include <string.h>
#include <sys/param.h>

#include "shared/vulkan/buffer.h"
#include "shared/vulkan/image.h"
#include "shared/vulkan/image_task.h"
#include "shared/vulkan/pass.h"
#include "shared/vulkan/recording.h"
#include "shared/vulkan/scratch_image.h"

enum {
    MOST_GROUPS = 8192
};

void vulkan_store_texels(struct vulkan_touch target, const struct access *access)
{
    const struct image_spec *image = &target.memory->spec.image;
    const struct image_spec extent = stroke_extent(image, access->content.strokes[0]);
    const struct image_job job = vulkan_writing_job(image, access);
    VkCommandBuffer commands = vulkan_begin_command(target, NOTHING_ELSE);
    vulkan_bind_compute(
        target.memory->session, commands, vulkan_compute_variant("interop/image_write.comp", image),
        &(struct vulkan_arguments){.stored = vulkan_bound_image(target.memory), JOB(job)});
    vkCmdDispatch(commands, howmany(pixel_count(&extent), IMAGE_GROUP_SIZE), 1, 1);
}

static void pack_stroke(struct vulkan_memory *upload, const struct image_spec *image,
                        const struct access *access)
{
    const struct image_spec extent = stroke_extent(image, access->content.strokes[0]);
    const struct image_job job = vulkan_writing_job(image, access);
    VkCommandBuffer commands = vulkan_begin_command(vulkan_shader_writes(upload), NOTHING_ELSE);
    vulkan_bind_compute(upload->session, commands, "interop/image_pack.comp",
                        &(struct vulkan_arguments){.staging = WHOLE_BUFFER(upload), JOB(job)});
    vkCmdDispatch(commands, MIN(howmany(packed_size(&extent), 4 * IMAGE_GROUP_SIZE), MOST_GROUPS),
                  1, 1);
}

static bool side_fits(int32_t start, uint32_t length, uint32_t side, uint32_t granule)
{
    bool to_the_edge = start + length == side;
    return granule ? start % granule == 0 && (length % granule == 0 || to_the_edge)
                   : start == 0 && to_the_edge;
}

static void require_granularity(const struct vulkan_memory *image, VkRect2D area)
{
    const struct image_spec *spec = &image->spec.image;
    VkExtent3D granule = image->session->recording.queue->family.transfer_granularity;
    uint32_t height = spec->height + (spec->shape >= IMAGE_2D ? spec->margin : 0);
    if (!side_fits(area.offset.x, area.extent.width, spec->width + spec->margin, granule.width) ||
        !side_fits(area.offset.y, area.extent.height, height, granule.height))
        skip_case("the Vulkan queue family's minImageTransferGranularity of %ux%u allows no copy "
                  "to this part of an image",
                  granule.width, granule.height);
}

void vulkan_copy_to_image(struct vulkan_touch target, const struct access *access)
{
    struct vulkan_session *session = target.memory->session;
    const struct image_spec *image = &target.memory->spec.image;
    const VkRect2D area = vulkan_area(image, access->content.strokes[0]);
    require_granularity(target.memory, area);
    struct vulkan_memory *upload =
        vulkan_staging_buffer(session, &session->upload, roundup(access->size, 4));
    vulkan_begin_shader_work(session);
    if (is_plain(access->content.strokes[0]))
        vulkan_fill(vulkan_shader_writes(upload), access, format_mask(image->format));
    else
        pack_stroke(upload, image, access);
    vulkan_end_shader_work(session);

    VkBufferImageCopy copy = vulkan_image_copy(image);
    copy.imageOffset = (VkOffset3D){area.offset.x, area.offset.y};
    copy.imageExtent.width = area.extent.width;
    copy.imageExtent.height = area.extent.height;
    VkCommandBuffer commands = vulkan_begin_command(target, vulkan_copy_reads(upload));
    vkCmdCopyBufferToImage(commands, upload->buffer, target.memory->image,
                           target.memory->latest.layout, 1, &copy);
}

VkClearColorValue vulkan_clear_colour(const struct vulkan_memory *image,
                                      const struct access *access)
{
    const union texel texel = flat_texel(image->spec.image.format, access->content.current);
    VkClearColorValue colour;
    memcpy(&colour, &texel, sizeof colour);
    return colour;
}

void vulkan_clear_image(struct vulkan_touch target, const struct access *access)
{
    const VkClearColorValue colour = vulkan_clear_colour(target.memory, access);
    VkCommandBuffer commands = vulkan_begin_command(target, NOTHING_ELSE);
    vkCmdClearColorImage(commands, target.memory->image, target.memory->latest.layout, &colour, 1,
                         &WHOLE_IMAGE);
}

void vulkan_blit_to_image(struct vulkan_touch target, const struct access *access)
{
    const struct image_spec *image = &target.memory->spec.image;
    struct vulkan_memory *source = vulkan_scratch_image(
        target.memory, SCRATCH_BLITTED, image->format, (VkExtent2D){image->width, image->height});
    vulkan_copy_to_image(
        (struct vulkan_touch){source, USE(COPY, TRANSFER_WRITE, TRANSFER_DST_OPTIMAL)}, access);

    const struct brush area = brush_of(image, access->content.strokes[0]);
    const VkImageSubresourceLayers colour = vulkan_image_copy(image).imageSubresource;
    const VkOffset3D first = {(int32_t)area.x, (int32_t)area.y, 0};
    const VkOffset3D end = {first.x + (int32_t)area.width, first.y + (int32_t)area.height, 1};
    VkCommandBuffer commands = vulkan_begin_command(
        target, (struct vulkan_touch){source, USE(BLIT, TRANSFER_READ, TRANSFER_SRC_OPTIMAL)});
    vkCmdBlitImage(commands, source->image, source->latest.layout, target.memory->image,
                   target.memory->latest.layout, 1,
                   &(VkImageBlit){colour, {first, end}, colour, {first, end}}, VK_FILTER_NEAREST);
}
