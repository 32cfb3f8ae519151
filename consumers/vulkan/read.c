/* The ways to read, each with its stage, access and layout. */
#include "consumers/vulkan/steps.h"

#include <string.h>
#include <sys/param.h>

#include "consumers/vulkan/fetch.h"
#include "shared/trace/notes.h"
#include "shared/vulkan/buffer.h"
#include "shared/vulkan/image_task.h"
#include "shared/vulkan/pass.h"
#include "shared/vulkan/recording.h"
#include "shared/vulkan/scratch_image.h"

static void copy_bytes(struct vulkan_touch source, const struct access *access,
                       struct vulkan_memory *download)
{
    vulkan_copy(source, vulkan_copy_writes(download),
                (VkBufferCopy){access->offset, 0, access->size});
}

static void copy_image(struct vulkan_touch source, const struct access *access,
                       struct vulkan_memory *download)
{
    (void)access;
    vulkan_download_pixels(source, download);
}

/* The host may look only after a barrier, a wait and an invalidation (U-18). */
static void map(struct vulkan_touch source, const struct access *access,
                struct vulkan_memory *download)
{
    struct vulkan_memory *memory = source.memory;
    const char *bytes = vulkan_map(memory);
    vulkan_order_before_host(memory);
    vulkan_drain(memory->session);
    VK_OK(vkInvalidateMappedMemoryRanges(memory->session->device, 1, &WHOLE_MAPPING(memory)));
    const struct image_spec *image = &memory->spec.image;
    if (memory->image)
        copy_pixels(image, download->mapped, packed_pitches(image),
                    bytes + memory->layout.first_pixel, memory->layout.pitches);
    else
        noted_copy(download->mapped, bytes + access->offset, access->size);
}

static void load_texels(struct vulkan_touch source, const struct access *access,
                        struct vulkan_memory *download)
{
    const struct image_spec *image = &source.memory->spec.image;
    const struct image_job job = vulkan_reading_job(image, access->route);
    VkCommandBuffer commands = vulkan_begin_command(source, vulkan_shader_writes(download));
    vulkan_bind_compute(download->session, commands,
                        vulkan_compute_variant("interop/image_read.comp", image),
                        &(struct vulkan_arguments){.staging = WHOLE_BUFFER(download),
                                                   .sampled = vulkan_bound_image(source.memory),
                                                   JOB(job)});
    vkCmdDispatch(commands, howmany(pixel_count(image), IMAGE_GROUP_SIZE), 1, 1);
}

/* The pixels of the target are the bits of the texels. */
static void shade_texels(struct vulkan_touch source, const struct access *access,
                         struct vulkan_memory *download)
{
    const struct image_spec *image = &source.memory->spec.image;
    const struct image_job job = vulkan_reading_job(image, access->route);
    const VkRect2D all = vulkan_area(image, (struct stroke){0});
    struct vulkan_memory *texels = vulkan_scratch_image(
        source.memory, SCRATCH_READ, (struct pixel_format){4, 32, CHANNEL_UINT}, all.extent);
    struct vulkan_pass pass = {
        vulkan_begin_command(source, (struct vulkan_touch){texels, ATTACHMENT_USE}), texels,
        .area = all, .load = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const struct vulkan_drawing drawing = {
        "interop/cover.vert", vulkan_fragment_variant("interop/image_read.frag", image)};
    vulkan_begin_pass(&pass);
    vulkan_bind_drawing(
        &pass, drawing, all,
        &(struct vulkan_arguments){.sampled = vulkan_bound_image(source.memory), JOB(job)});
    vkCmdDraw(pass.commands, 3, 1, 0, 0);
    vulkan_end_pass(&pass);
    vulkan_download_scratch(texels, download);
}

struct way_to_read {
    enum object_kind kind;
    enum route route;
    void (*read)(struct vulkan_touch source, const struct access *access,
                 struct vulkan_memory *download);
    struct vulkan_use use;
};

#define SAMPLED_BY(stage) USE(stage, SHADER_SAMPLED_READ, SHADER_READ_ONLY_OPTIMAL)

static const struct way_to_read *way_to_read(const struct vulkan_memory *source, enum route route)
{
    static const struct way_to_read ways[] = {
        {OBJECT_BUFFER, BY_KERNEL, vulkan_gather, BUFFER_USE(COMPUTE_SHADER, SHADER_STORAGE_READ)},
        {OBJECT_BUFFER, BY_COPY, copy_bytes, BUFFER_USE(COPY, TRANSFER_READ)},
        {OBJECT_BUFFER, BY_MAP, map, BUFFER_USE(HOST, HOST_READ)},
        {OBJECT_BUFFER, BY_VERTEX, vulkan_fetch_vertices,
         BUFFER_USE(VERTEX_ATTRIBUTE_INPUT, VERTEX_ATTRIBUTE_READ)},
        {OBJECT_BUFFER, BY_INDEX, vulkan_fetch_indices, BUFFER_USE(INDEX_INPUT, INDEX_READ)},
        {OBJECT_BUFFER, BY_INDIRECT, vulkan_fetch_dispatches,
         BUFFER_USE(DRAW_INDIRECT, INDIRECT_COMMAND_READ)},
        {OBJECT_BUFFER, BY_UNIFORM, vulkan_fetch_uniforms,
         BUFFER_USE(COMPUTE_SHADER, UNIFORM_READ)},
        {OBJECT_IMAGE, BY_KERNEL, load_texels, SAMPLED_BY(COMPUTE_SHADER)},
        {OBJECT_IMAGE, BY_SAMPLER, load_texels, SAMPLED_BY(COMPUTE_SHADER)},
        {OBJECT_IMAGE, BY_FRAGMENT, shade_texels, SAMPLED_BY(FRAGMENT_SHADER)},
        {OBJECT_IMAGE, BY_COPY, copy_image, USE(COPY, TRANSFER_READ, TRANSFER_SRC_OPTIMAL)},
        {OBJECT_IMAGE, BY_MAP, map, USE(HOST, HOST_READ, GENERAL)},
    };
    vulkan_require_route(source, route);
    for (const struct way_to_read *way = ways; way < ways + COUNT_OF(ways); way++)
        if (way->kind == memory_kind(&source->spec) && way->route == route)
            return way;
    suite_error("the script asked Vulkan to read this object by %s", route_names[route]);
}

void vulkan_read(const struct step *step)
{
    const struct access *access = &step->access;
    struct vulkan_memory *source = vulkan_memory(step);
    struct vulkan_session *session = source->session;
    const struct way_to_read *way = way_to_read(source, access->route);
    if (route_has(access->route, FETCHES) && access->size > LONGEST_FETCH)
        suite_error("the script read more than %d bytes by %s", LONGEST_FETCH,
                    route_names[access->route]);
    session->read_size = readout_size(&source->spec, access);
    struct vulkan_memory *download =
        vulkan_staging_buffer(session, &session->download, session->read_size);
    way->read((struct vulkan_touch){source, way->use}, access, download);
    if (access->route != BY_MAP)
        vulkan_order_before_host(download);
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
