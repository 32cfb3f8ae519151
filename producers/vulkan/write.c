/* The ways to write, each with its stage, access and layout. */
#include "producers/vulkan/steps.h"

#include <sys/param.h>

#include "producers/vulkan/write_image.h"
#include "shared/vulkan/buffer.h"
#include "shared/vulkan/pass.h"
#include "shared/vulkan/recording.h"

static void write_by_kernel(struct vulkan_touch target, const struct access *access)
{
    vulkan_fill(target, access, WHOLE_WORDS);
}

static void write_by_copy(struct vulkan_touch target, const struct access *access)
{
    struct vulkan_session *session = target.memory->session;
    struct vulkan_memory *upload =
        vulkan_staging_buffer(session, &session->upload, roundup(access->size, 4));
    struct access staged = *access;
    staged.offset = 0;
    vulkan_begin_shader_work(session);
    vulkan_fill(vulkan_shader_writes(upload), &staged, WHOLE_WORDS);
    vulkan_end_shader_work(session);
    vulkan_copy(vulkan_copy_reads(upload), target, (VkBufferCopy){0, access->offset, access->size});
}

static void write_by_fill(struct vulkan_touch target, const struct access *access)
{
    vkCmdFillBuffer(vulkan_begin_command(target, NOTHING_ELSE), target.memory->buffer,
                    access->offset, access->size, pattern_word(access->content.current, 0));
}

/* The next submission makes the flushed bytes visible to the device. */
static void write_by_map(struct vulkan_touch target, const struct access *access)
{
    struct vulkan_memory *memory = target.memory;
    vulkan_order_before_host(memory);
    vulkan_drain(memory->session);
    pattern_fill(access->content.current, vulkan_map(memory) + access->offset, access->position,
                 access->size);
    VK_OK(vkFlushMappedMemoryRanges(memory->session->device, 1, &WHOLE_MAPPING(memory)));
}

struct way_to_write {
    enum object_kind kind;
    enum route route;
    void (*write)(struct vulkan_touch target, const struct access *access);
    struct vulkan_use use;
};

static const struct way_to_write *way_to_write(const struct vulkan_memory *target, enum route route)
{
    static const struct way_to_write ways[] = {
        {OBJECT_BUFFER, BY_KERNEL, write_by_kernel,
         BUFFER_USE(COMPUTE_SHADER, SHADER_STORAGE_WRITE)},
        {OBJECT_BUFFER, BY_COPY, write_by_copy, BUFFER_USE(COPY, TRANSFER_WRITE)},
        {OBJECT_BUFFER, BY_FILL, write_by_fill, BUFFER_USE(ALL_TRANSFER, TRANSFER_WRITE)},
        {OBJECT_BUFFER, BY_MAP, write_by_map, BUFFER_USE(HOST, HOST_WRITE)},
        {OBJECT_IMAGE, BY_KERNEL, vulkan_store_texels,
         USE(COMPUTE_SHADER, SHADER_STORAGE_WRITE, GENERAL)},
        {OBJECT_IMAGE, BY_COPY, vulkan_copy_to_image,
         USE(COPY, TRANSFER_WRITE, TRANSFER_DST_OPTIMAL)},
        {OBJECT_IMAGE, BY_CLEAR, vulkan_clear_image,
         USE(CLEAR, TRANSFER_WRITE, TRANSFER_DST_OPTIMAL)},
        {OBJECT_IMAGE, BY_BLIT, vulkan_blit_to_image,
         USE(BLIT, TRANSFER_WRITE, TRANSFER_DST_OPTIMAL)},
        {OBJECT_IMAGE, BY_RESOLVE, vulkan_resolve,
         USE(RESOLVE, TRANSFER_WRITE, TRANSFER_DST_OPTIMAL)},
        {OBJECT_IMAGE, BY_DRAW, vulkan_draw, ATTACHMENT_USE},
        {OBJECT_IMAGE, BY_LOAD_OP, vulkan_clear_by_load_op, ATTACHMENT_USE},
        {OBJECT_IMAGE, BY_PASS_CLEAR, vulkan_clear_in_pass, ATTACHMENT_USE},
        {OBJECT_IMAGE, BY_PASS_RESOLVE, vulkan_resolve_in_pass, ATTACHMENT_USE},
    };
    vulkan_require_route(target, route);
    for (const struct way_to_write *way = ways; way < ways + COUNT_OF(ways); way++)
        if (way->kind == memory_kind(&target->spec) && way->route == route)
            return way;
    suite_error("the script asked Vulkan to write this object by %s", route_names[route]);
}

void vulkan_write(const struct step *step)
{
    struct vulkan_memory *target = vulkan_memory(step);
    const struct way_to_write *way = way_to_write(target, step->access.route);
    way->write((struct vulkan_touch){target, way->use}, &step->access);
}

void vulkan_transform(const struct step *step)
{
    struct vulkan_memory *target = vulkan_memory_of(step, 0, BUFFERS);
    struct vulkan_use use = way_to_write(target, BY_KERNEL)->use;
    use.access |= VK_ACCESS_2_SHADER_STORAGE_READ_BIT;
    vulkan_transform_words((struct vulkan_touch){target, use}, &step->access);
}

void vulkan_release(const struct step *step)
{
    vulkan_release_objects(step);
}

void vulkan_upload(const struct step *step, byte_source *produce)
{
    struct vulkan_session *session = vulkan_session(step);
    struct vulkan_memory *target = vulkan_memory_of(step, 0, BUFFERS);
    struct vulkan_memory *upload =
        vulkan_staging_buffer(session, &session->upload, step->access.size);
    /* The device may still be copying the previous frame out of it. */
    vulkan_drain(session);
    produce(step, upload->mapped);
    vulkan_copy(vulkan_copy_reads(upload), vulkan_copy_writes(target),
                (VkBufferCopy){0, step->access.offset, step->access.size});
}
