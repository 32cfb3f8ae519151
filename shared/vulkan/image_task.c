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
    static const char *const views[] = {"VIEW_1D", "VIEW_2D", "VIEW_3D"};
    return vulkan_fragment_variant(
        case_printf("%s %s", shader, views[(image->shape - IMAGE_1D) / 2]), image);
}

VkDescriptorImageInfo vulkan_bound_image(struct vulkan_memory *image)
{
    return (VkDescriptorImageInfo){VK_NULL_HANDLE, vulkan_image_view(image), image->latest.layout};
}

void vulkan_download_pixels(struct vulkan_touch image, struct vulkan_memory *staging)
{
    VkCommandBuffer commands = vulkan_begin_command(image, vulkan_copy_writes(staging));
    const VkBufferImageCopy whole = vulkan_image_copy(&image.memory->spec.image);
    vkCmdCopyImageToBuffer(commands, image.memory->image, image.memory->latest.layout,
                           staging->buffer, 1, &whole);
}

void vulkan_download_scratch(struct vulkan_memory *image, struct vulkan_memory *staging)
{
    vulkan_download_pixels(
        (struct vulkan_touch){image, USE(COPY, TRANSFER_READ, TRANSFER_SRC_OPTIMAL)}, staging);
}
