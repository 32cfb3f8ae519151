/* The ways to write an image that render. */
#include "producers/vulkan/write_image.h"

#include <math.h>

#include "shared/vulkan/image.h"
#include "shared/vulkan/image_task.h"
#include "shared/vulkan/pass.h"
#include "shared/vulkan/scratch_image.h"

static VkRect2D area_of(const struct vulkan_memory *image, const struct access *access)
{
    return vulkan_area(&image->spec.image, access->content.strokes[0]);
}

/* Over all of the target, which it loads only if the stroke leaves some of it as it is. */
static struct vulkan_pass whole_pass(struct vulkan_touch target, const struct access *access)
{
    bool partial = access->content.strokes[0].area.width > 0;
    return (struct vulkan_pass){
        .commands = vulkan_begin_command(target, NOTHING_ELSE),
        .target = target.memory,
        .area = vulkan_area(&target.memory->spec.image, (struct stroke){0}),
        .load = partial ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
    };
}

static void draw_stroke(struct vulkan_pass pass, const struct access *access)
{
    const struct image_spec *image = &pass.target->spec.image;
    const struct image_job job = vulkan_writing_job(image, access);
    const char *shader =
        image->slices > 1 ? "interop/image_write.frag SAMPLES" : "interop/image_write.frag PIXELS";
    const struct vulkan_drawing drawing = {
        "interop/cover.vert",
        image->format.depth ? "interop/depth_write.frag" : vulkan_fragment_variant(shader, image)};
    vulkan_begin_pass(&pass);
    vulkan_bind_drawing(&pass, drawing, area_of(pass.target, access),
                        &(struct vulkan_arguments){JOB(job)});
    vkCmdDraw(pass.commands, 3, image->slices, 0, 0);
    vulkan_end_pass(&pass);
}

void vulkan_draw(struct vulkan_touch target, const struct access *access)
{
    draw_stroke(whole_pass(target, access), access);
}

/* An sRGB view encodes the colour that it is given. */
static VkClearValue clear_value_of_view(const struct vulkan_memory *image,
                                        const struct access *access)
{
    VkClearValue value = vulkan_clear_value(image, access);
    for (size_t i = 0; i < 3 && image->spec.image.format.srgb_views; i++) {
        float x = value.color.float32[i];
        value.color.float32[i] = x <= 0.04045F ? x / 12.92F : powf((x + 0.055F) / 1.055F, 2.4F);
    }
    return value;
}

void vulkan_clear_by_load_op(struct vulkan_touch target, const struct access *access)
{
    struct vulkan_pass pass = whole_pass(target, access);
    pass.area = area_of(target.memory, access);
    pass.load = VK_ATTACHMENT_LOAD_OP_CLEAR;
    pass.clear = clear_value_of_view(target.memory, access);
    vulkan_begin_pass(&pass);
    vulkan_end_pass(&pass);
}

void vulkan_clear_in_pass(struct vulkan_touch target, const struct access *access)
{
    const VkClearAttachment clear = {vulkan_aspect(target.memory->spec.image.format), 0,
                                     clear_value_of_view(target.memory, access)};
    struct vulkan_pass pass = whole_pass(target, access);
    vulkan_begin_pass(&pass);
    vkCmdClearAttachments(pass.commands, 1, &clear, 1,
                          &(VkClearRect){area_of(target.memory, access), 0, 1});
    vulkan_end_pass(&pass);
}

/* Every sample of a pixel gets one value, so any way of resolving them gives that. */
static struct vulkan_memory *draw_samples(struct vulkan_memory *image, struct vulkan_touch resolved,
                                          const struct access *access)
{
    const struct image_spec *spec = &image->spec.image;
    struct vulkan_memory *samples = vulkan_scratch_image(image, SCRATCH_MULTISAMPLED, spec->format,
                                                         (VkExtent2D){spec->width, spec->height});
    VkCommandBuffer commands =
        vulkan_begin_command((struct vulkan_touch){samples, ATTACHMENT_USE}, resolved);
    draw_stroke((struct vulkan_pass){commands, samples, resolved.memory, area_of(image, access),
                                     VK_ATTACHMENT_LOAD_OP_DONT_CARE},
                access);
    return samples;
}

void vulkan_resolve(struct vulkan_touch target, const struct access *access)
{
    struct vulkan_memory *samples = draw_samples(target.memory, NOTHING_ELSE, access);
    const VkRect2D area = area_of(samples, access);
    const VkOffset3D first = {area.offset.x, area.offset.y};
    const VkImageResolve region = {vulkan_layers(&samples->spec.image),
                                   first,
                                   vulkan_layers(&target.memory->spec.image),
                                   first,
                                   {area.extent.width, area.extent.height, 1}};
    VkCommandBuffer commands = vulkan_begin_command(
        target, (struct vulkan_touch){samples, USE(RESOLVE, TRANSFER_READ, TRANSFER_SRC_OPTIMAL)});
    vkCmdResolveImage(commands, samples->image, samples->latest.layout, target.memory->image,
                      target.memory->latest.layout, 1, &region);
}

void vulkan_resolve_in_pass(struct vulkan_touch target, const struct access *access)
{
    draw_samples(target.memory, target, access);
}
