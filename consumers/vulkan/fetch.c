#include "consumers/vulkan/fetch.h"

#include <sys/param.h>

#include "shared/vulkan/buffer.h"
#include "shared/vulkan/image_task.h"
#include "shared/vulkan/pass.h"
#include "shared/vulkan/scratch_image.h"

enum {
    POINTS_PER_ROW = 64
};
_Static_assert(POINTS_PER_ROW *POINTS_PER_ROW >= LONGEST_FETCH / 2, "every index has a pixel");

/* Each value that is fetched is drawn as one point of a square image. */
static struct vulkan_pass begin_points(struct vulkan_touch source, bool of_indices)
{
    const VkRect2D square = {.extent = {POINTS_PER_ROW, POINTS_PER_ROW}};
    struct vulkan_memory *points = vulkan_scratch_image(
        source.memory, of_indices ? SCRATCH_INDICES : SCRATCH_READ,
        (struct pixel_format){1, of_indices ? 16 : 32, CHANNEL_UINT}, square.extent);
    struct vulkan_pass pass = {
        vulkan_begin_command(source, (struct vulkan_touch){points, ATTACHMENT_USE}), points,
        .area = square, .load = VK_ATTACHMENT_LOAD_OP_CLEAR};
    const struct vulkan_drawing drawing = {
        of_indices ? "interop/fetch.vert INDEX" : "interop/fetch.vert VERTEX", "interop/fetch.frag",
        .points = true, .reads_vertices = !of_indices};
    vulkan_begin_pass(&pass);
    vulkan_bind_drawing(&pass, drawing, square, &(struct vulkan_arguments){0});
    return pass;
}

void vulkan_fetch_vertices(struct vulkan_touch source, const struct access *access,
                           struct vulkan_memory *download)
{
    const struct vulkan_pass pass = begin_points(source, false);
    vkCmdBindVertexBuffers(pass.commands, 0, 1, &source.memory->buffer,
                           &(VkDeviceSize){access->offset});
    vkCmdDraw(pass.commands, access->size / 4, 1, 0, 0);
    vulkan_end_pass(&pass);
    vulkan_download_scratch(pass.target, download);
}

/* Any 16 bits are a valid index, if no vertex is read. */
void vulkan_fetch_indices(struct vulkan_touch source, const struct access *access,
                          struct vulkan_memory *download)
{
    const struct vulkan_pass pass = begin_points(source, true);
    vkCmdBindIndexBuffer(pass.commands, source.memory->buffer, access->offset,
                         VK_INDEX_TYPE_UINT16);
    for (uint32_t i = 0; i < access->size / 2; i++)
        vkCmdDrawIndexed(pass.commands, 1, 1, i, 0, i);
    vulkan_end_pass(&pass);
    vulkan_download_scratch(pass.target, download);
}

void vulkan_fetch_uniforms(struct vulkan_touch source, const struct access *access,
                           struct vulkan_memory *download)
{
    uint32_t lead_in;
    const VkDescriptorBufferInfo range = vulkan_bound_range(source.memory, access, &lead_in);
    const uint32_t first = lead_in / 4;
    VkCommandBuffer commands = vulkan_begin_command(source, vulkan_shader_writes(download));
    vulkan_bind_compute(download->session, commands, "interop/fetch.comp UNIFORM",
                        &(struct vulkan_arguments){
                            .staging = WHOLE_BUFFER(download), .uniform = range, JOB(first)});
    vkCmdDispatch(commands, access->size / 4, 1, 1);
}

/* The last dispatch may overlap the one before. */
void vulkan_fetch_dispatches(struct vulkan_touch source, const struct access *access,
                             struct vulkan_memory *download)
{
    const uint32_t words = access->size / 4, each = sizeof(VkDispatchIndirectCommand) / 4;
    if (words < each)
        suite_error("the script read fewer bytes than an indirect dispatch takes");
    for (uint32_t next = 0; next < words; next += each) {
        const uint32_t first = MIN(next, words - each);
        VkCommandBuffer commands =
            next == 0 ? vulkan_begin_command(source, vulkan_shader_writes(download))
                      : vulkan_begin_command(vulkan_shader_writes(download), NOTHING_ELSE);
        vulkan_bind_compute(
            download->session, commands, "interop/fetch.comp INDIRECT",
            &(struct vulkan_arguments){.staging = WHOLE_BUFFER(download), JOB(first)});
        vkCmdDispatchIndirect(commands, source.memory->buffer, access->offset + first * 4);
    }
}
