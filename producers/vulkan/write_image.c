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
        &(struct vulkan_arguments){.stored = {VK_NULL_HANDLE, vulkan_storage_view(target.memory),
                                              target.memory->latest.layout},
                                   JOB(job)});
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

    struct vulkan_regions regions = vulkan_image_regions(image);
    if (access->content.strokes[0].area.width) {
        regions.list->imageOffset = (VkOffset3D){area.offset.x, area.offset.y};
        regions.list->imageExtent = (VkExtent3D){area.extent.width, area.extent.height, 1};
    }
    VkCommandBuffer commands = vulkan_begin_command(target, vulkan_copy_reads(upload));
    vkCmdCopyBufferToImage(commands, upload->buffer, target.memory->image,
                           target.memory->latest.layout, regions.count, regions.list);
}

VkClearValue vulkan_clear_value(const struct vulkan_memory *image, const struct access *access)
{
    const union texel texel = flat_texel(image->spec.image.format, access->content.current);
    VkClearValue value;
    memcpy(&value, &texel, sizeof value);
    return value;
}

void vulkan_clear_image(struct vulkan_touch target, const struct access *access)
{
    const struct vulkan_memory *image = target.memory;
    const VkClearValue value = vulkan_clear_value(image, access);
    const VkImageSubresourceRange range = vulkan_used_range(&image->spec.image);
    VkCommandBuffer commands = vulkan_begin_command(target, NOTHING_ELSE);
    if (image->spec.image.format.depth)
        vkCmdClearDepthStencilImage(commands, image->image, image->latest.layout,
                                    &value.depthStencil, 1, &range);
    else
        vkCmdClearColorImage(commands, image->image, image->latest.layout, &value.color, 1, &range);
}

void vulkan_blit_to_image(struct vulkan_touch target, const struct access *access)
{
    const struct image_spec *image = &target.memory->spec.image;
    struct vulkan_memory *source = vulkan_scratch_image(
        target.memory, SCRATCH_BLITTED, image->format, (VkExtent2D){image->width, image->height});
    vulkan_copy_to_image(
        (struct vulkan_touch){source, USE(COPY, TRANSFER_WRITE, TRANSFER_DST_OPTIMAL)}, access);

    const struct brush area = brush_of(image, access->content.strokes[0]);
    const VkOffset3D first = {(int32_t)area.x, (int32_t)area.y, 0};
    const VkOffset3D end = {first.x + (int32_t)area.width, first.y + (int32_t)area.height, 1};
    VkCommandBuffer commands = vulkan_begin_command(
        target, (struct vulkan_touch){source, USE(BLIT, TRANSFER_READ, TRANSFER_SRC_OPTIMAL)});
    vkCmdBlitImage(
        commands, source->image, source->latest.layout, target.memory->image,
        target.memory->latest.layout, 1,
        &(VkImageBlit){
            vulkan_layers(&source->spec.image), {first, end}, vulkan_layers(image), {first, end}},
        VK_FILTER_NEAREST);
}
