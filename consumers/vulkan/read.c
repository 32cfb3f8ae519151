#include "consumers/vulkan/steps.h"

#include <string.h>

#include "shared/vulkan/buffer.h"
#include "shared/vulkan/image.h"
#include "shared/vulkan/image_task.h"
#include "shared/vulkan/recording.h"

static void copy_from_image(const struct vulkan_memory *source,
                            const struct vulkan_memory *download)
{
    VkCommandBuffer commands = vulkan_record(source->session);
    VkBufferImageCopy whole = vulkan_image_copy(&source->spec.image);
    vkCmdCopyImageToBuffer(commands, source->image, VK_IMAGE_LAYOUT_GENERAL, download->buffer, 1,
                           &whole);
    vulkan_barrier(commands);
}

/* The host may look only after a barrier, a wait and an invalidation (U-18). */
static void read_by_map(struct vulkan_memory *source, const struct access *access,
                        const struct vulkan_memory *download)
{
    const char *bytes = vulkan_map(source);
    vulkan_barrier(vulkan_record(source->session));
    vulkan_drain(source->session);
    VK_OK(vkInvalidateMappedMemoryRanges(source->session->device, 1, &WHOLE_MAPPING(source)));
    const struct image_spec *image = &source->spec.image;
    if (source->image)
        copy_pixels(image, download->mapped, packed_pitches(image),
                    bytes + source->layout.first_pixel, source->layout.pitches);
    else
        memcpy(download->mapped, bytes + access->offset, access->size);
}

void vulkan_read(const struct step *step)
{
    const struct access *access = &step->access;
    struct vulkan_memory *source = vulkan_memory(step);
    struct vulkan_session *session = source->session;
    session->read_size = readout_size(&source->spec, access);
    struct vulkan_memory *download =
        vulkan_staging_buffer(session, &session->download, session->read_size);
    if (access->route == BY_MAP)
        read_by_map(source, access, download);
    else if (source->image && reads_texels(access->route))
        vulkan_load_texels(source, access->route, download);
    else if (source->image)
        copy_from_image(source, download);
    else if (access->route == BY_KERNEL)
        vulkan_gather(source, access, download);
    else
        vulkan_copy(source, download, (VkBufferCopy){access->offset, 0, access->size});
}

struct readout vulkan_collect(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    if (!session->download)
        return (struct readout){0};
    if (session->recording.spare_used > 0)
        vulkan_drain(session);
    return (struct readout){session->download->mapped, session->read_size};
}
