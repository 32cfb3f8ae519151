#include "producers/vulkan/steps.h"

#include <sys/param.h>

#include "shared/vulkan/buffer.h"
#include "shared/vulkan/image.h"
#include "shared/vulkan/image_task.h"
#include "shared/vulkan/recording.h"

static struct vulkan_memory *filled_upload(struct vulkan_session *session, struct access access,
                                           struct word_mask mask)
{
    struct vulkan_memory *upload =
        vulkan_staging_buffer(session, &session->upload, roundup(access.size, 4));
    access.offset = 0;
    vulkan_fill(upload, &access, mask);
    return upload;
}

static void copy_to_image(const struct vulkan_memory *target, const struct access *access)
{
    const struct image_spec *image = &target->spec.image;
    VkBuffer upload = filled_upload(target->session, *access, format_mask(image->format))->buffer;
    VkCommandBuffer commands = vulkan_record(target->session);
    VkBufferImageCopy whole = vulkan_image_copy(image);
    vkCmdCopyBufferToImage(commands, upload, target->image, VK_IMAGE_LAYOUT_GENERAL, 1, &whole);
    vulkan_barrier(commands);
}

static void write_by_fill(const struct vulkan_memory *target, const struct access *access)
{
    VkCommandBuffer commands = vulkan_record(target->session);
    vkCmdFillBuffer(commands, target->buffer, access->offset, access->size,
                    pattern_word(access->content.current, 0));
    vulkan_barrier(commands);
}

/* The next submission makes the flushed bytes visible to the device. */
static void write_by_map(struct vulkan_memory *target, const struct access *access)
{
    vulkan_barrier(vulkan_record(target->session));
    vulkan_drain(target->session);
    pattern_fill(access->content.current, vulkan_map(target) + access->offset, access->position,
                 access->size);
    VK_OK(vkFlushMappedMemoryRanges(target->session->device, 1, &WHOLE_MAPPING(target)));
}

static void write_buffer(struct vulkan_memory *target, const struct access *access)
{
    if (access->route == BY_KERNEL)
        vulkan_fill(target, access, WHOLE_WORDS);
    else if (access->route == BY_FILL)
        write_by_fill(target, access);
    else if (access->route == BY_MAP)
        write_by_map(target, access);
    else
        vulkan_copy(filled_upload(target->session, *access, WHOLE_WORDS), target,
                    (VkBufferCopy){0, access->offset, access->size});
}

void vulkan_write(const struct step *step)
{
    struct vulkan_memory *target = vulkan_memory(step);
    if (!target->image)
        write_buffer(target, &step->access);
    else if (step->access.route == BY_KERNEL)
        vulkan_store_texels(target, step->access.content.current);
    else
        copy_to_image(target, &step->access);
}

void vulkan_transform(const struct step *step)
{
    vulkan_transform_words(vulkan_memory_of(step, 0, BUFFERS), &step->access);
}

void vulkan_release(const struct step *step)
{
    vulkan_transfer_ownership(step, false);
}

void vulkan_upload(const struct step *step, byte_source *produce)
{
    struct vulkan_session *session = vulkan_session(step);
    const struct vulkan_memory *target = vulkan_memory_of(step, 0, BUFFERS);
    struct vulkan_memory *upload =
        vulkan_staging_buffer(session, &session->upload, step->access.size);
    /* The device may still be copying the previous frame out of it. */
    vulkan_drain(session);
    produce(step, upload->mapped);
    vulkan_copy(upload, target, (VkBufferCopy){0, step->access.offset, step->access.size});
}
