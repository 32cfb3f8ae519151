#include "shared/vulkan/image_task.h"

#include <sys/param.h>

#include "shared/vulkan/buffer.h"
#include "shared/vulkan/image.h"

static struct image_job job_for(const struct image_spec *image, struct stroke stroke)
{
    return (struct image_job){.size = {image->width, image->height, image->slices},
                              .format = image->format,
                              .brush = brush_of(image, stroke),
                              .mask = format_mask(image->format)};
}

struct image_job vulkan_writing_job(const struct image_spec *image, const struct access *access)
{
    struct image_job job = job_for(image, access->content.strokes[0]);
    job.pattern = access->content.current;
    return job;
}

struct image_job vulkan_reading_job(const struct image_spec *image, enum route route)
{
    struct image_job job = job_for(image, (struct stroke){0});
    job.sampled = route == BY_SAMPLER;
    return job;
}

const char *vulkan_fragment_variant(const char *shader, const struct image_spec *image)
{
    static const char *const types[] = {"UINT", "SINT", "FLOAT"};
    return case_printf("%s %s", shader, types[MIN(image->format.type, CHANNEL_UNORM)]);
}

const char *vulkan_compute_variant(const char *shader, const struct image_spec *image)
{
    static const char *const views[IMAGE_SHAPE_COUNT] = {
        [IMAGE_1D] = "VIEW_1D", [IMAGE_1D_ARRAY] = "VIEW_1D",
        [IMAGE_2D] = "VIEW_2D", [IMAGE_2D_ARRAY] = "VIEW_2D",
        [IMAGE_3D] = "VIEW_3D", [IMAGE_MULTISAMPLED] = "VIEW_SAMPLES"};
    return vulkan_fragment_variant(case_printf("%s %s", shader, views[image->shape]), image);
}

VkDescriptorImageInfo vulkan_bound_image(struct vulkan_memory *image)
{
    return (VkDescriptorImageInfo){VK_NULL_HANDLE, vulkan_image_view(image), image->latest.layout};
}

void vulkan_download_pixels(struct vulkan_touch image, struct vulkan_memory *staging)
{
    VkCommandBuffer commands = vulkan_begin_command(image, vulkan_copy_writes(staging));
    const struct vulkan_regions regions = vulkan_image_regions(&image.memory->spec.image);
    vkCmdCopyImageToBuffer(commands, image.memory->image, image.memory->latest.layout,
                           staging->buffer, regions.count, regions.list);
}

void vulkan_download_scratch(struct vulkan_memory *image, struct vulkan_memory *staging)
{
    vulkan_download_pixels(
        (struct vulkan_touch){image, USE(COPY, TRANSFER_READ, TRANSFER_SRC_OPTIMAL)}, staging);
}
