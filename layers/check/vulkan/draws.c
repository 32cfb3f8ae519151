/* Dispatches and draws, and the buffers that draws read. */
#include "layers/check/vulkan/descriptors.h"
#include "layers/check/vulkan/pipelines.h"

/* How much is read depends on the buffer's contents, so the first byte stands for it. */
static void record_read(VkCommandBuffer commands, const char *call, VkPipelineStageFlags2 stage,
                        VkBuffer buffer, VkDeviceSize offset)
{
    record_use(commands, call, stage, USE_READS, buffer_target(commands, buffer, offset, 1));
}

static void record_indirect(VkCommandBuffer commands, const char *call, VkBuffer buffer,
                            VkDeviceSize offset)
{
    record_read(commands, call, VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, buffer, offset);
}

static const struct pipeline *record_shaders(VkCommandBuffer commands, const char *call,
                                             const struct bound *bound)
{
    const struct pipeline *pipeline = RECALL(commands, PIPELINE, bound->pipeline);
    for (size_t i = 0; pipeline && i < pipeline->uses.count; i++) {
        const struct shader_use *use = &pipeline->uses.items[i];
        if (!use->is_array)
            record_use(commands, call, use->stage, use->reads_only ? USE_READS : 0,
                       bound_target(commands, bound, use->set, use->binding));
    }
    return pipeline;
}

static void record_dispatch(VkCommandBuffer commands, const char *call)
{
    record_shaders(commands, call, &recording_of(commands)->compute);
}

static void record_draw(VkCommandBuffer commands, const char *call, bool indexed)
{
    const struct recording *recording = recording_of(commands);
    const struct pipeline *pipeline = record_shaders(commands, call, &recording->graphics);
    for (uint32_t i = 0; pipeline && i < MOST_VERTEX_BUFFERS; i++)
        if (pipeline->vertex_bindings & BIT(i))
            record_read(commands, call, VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT,
                        recording->vertex_buffers[i], recording->vertex_offsets[i]);
    if (indexed)
        record_read(commands, call, VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT, recording->index_buffer,
                    recording->index_offset);
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z)
{
    record_dispatch(commands, "vkCmdDispatch");
    NEXT(commands).CmdDispatch(commands, x, y, z);
}

static void dispatch_base(VkCommandBuffer commands, uint32_t first_x, uint32_t first_y,
                          uint32_t first_z, uint32_t x, uint32_t y, uint32_t z)
{
    record_dispatch(commands, "vkCmdDispatchBase");
    NEXT(commands).CmdDispatchBase(commands, first_x, first_y, first_z, x, y, z);
}

static void dispatch_indirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset)
{
    record_indirect(commands, "vkCmdDispatchIndirect", buffer, offset);
    record_dispatch(commands, "vkCmdDispatchIndirect");
    NEXT(commands).CmdDispatchIndirect(commands, buffer, offset);
}

static void draw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances,
                 uint32_t first_vertex, uint32_t first_instance)
{
    record_draw(commands, "vkCmdDraw", false);
    NEXT(commands).CmdDraw(commands, vertices, instances, first_vertex, first_instance);
}

static void draw_indexed(VkCommandBuffer commands, uint32_t indices, uint32_t instances,
                         uint32_t first_index, int32_t vertex_offset, uint32_t first_instance)
{
    record_draw(commands, "vkCmdDrawIndexed", true);
    NEXT(commands).CmdDrawIndexed(commands, indices, instances, first_index, vertex_offset,
                                  first_instance);
}

#define INDIRECT_DRAW(hook, name, indexed) \
    static void hook(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, uint32_t count, \
                     uint32_t stride) \
    { \
        record_indirect(commands, "vk" #name, buffer, offset); \
        record_draw(commands, "vk" #name, indexed); \
        NEXT(commands).name(commands, buffer, offset, count, stride); \
    } \
    static void hook##_count(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, \
                             VkBuffer counter, VkDeviceSize counter_offset, uint32_t most, \
                             uint32_t stride) \
    { \
        record_indirect(commands, "vk" #name "Count", buffer, offset); \
        record_indirect(commands, "vk" #name "Count", counter, counter_offset); \
        record_draw(commands, "vk" #name "Count", indexed); \
        NEXT(commands).name##Count(commands, buffer, offset, counter, counter_offset, most, stride); \
    }

INDIRECT_DRAW(draw_indirect, CmdDrawIndirect, false)
INDIRECT_DRAW(draw_indexed_indirect, CmdDrawIndexedIndirect, true)

static void bind_indices(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                         VkIndexType type)
{
    struct recording *recording = recording_of(commands);
    recording->index_buffer = buffer;
    recording->index_offset = offset;
    NEXT(commands).CmdBindIndexBuffer(commands, buffer, offset, type);
}

static void note_vertices(VkCommandBuffer commands, uint32_t first, uint32_t count,
                          const VkBuffer *buffers, const VkDeviceSize *offsets)
{
    struct recording *recording = recording_of(commands);
    for (uint32_t i = 0; i < count && first + i < MOST_VERTEX_BUFFERS; i++) {
        recording->vertex_buffers[first + i] = buffers[i];
        recording->vertex_offsets[first + i] = offsets[i];
    }
}

static void bind_vertices(VkCommandBuffer commands, uint32_t first, uint32_t count,
                          const VkBuffer *buffers, const VkDeviceSize *offsets)
{
    note_vertices(commands, first, count, buffers, offsets);
    NEXT(commands).CmdBindVertexBuffers(commands, first, count, buffers, offsets);
}

static void bind_vertices2(VkCommandBuffer commands, uint32_t first, uint32_t count,
                           const VkBuffer *buffers, const VkDeviceSize *offsets,
                           const VkDeviceSize *sizes, const VkDeviceSize *strides)
{
    note_vertices(commands, first, count, buffers, offsets);
    NEXT(commands).CmdBindVertexBuffers2(commands, first, count, buffers, offsets, sizes, strides);
}

const struct layer_hook draw_hooks[] = {
    LAYER_HOOK(CmdDispatch, dispatch),
    LAYER_HOOK(CmdDispatchBase, dispatch_base),
    LAYER_HOOK(CmdDispatchIndirect, dispatch_indirect),
    LAYER_HOOK(CmdDraw, draw),
    LAYER_HOOK(CmdDrawIndexed, draw_indexed),
    LAYER_HOOK(CmdDrawIndirect, draw_indirect),
    LAYER_HOOK(CmdDrawIndirectCount, draw_indirect_count),
    LAYER_HOOK(CmdDrawIndexedIndirect, draw_indexed_indirect),
    LAYER_HOOK(CmdDrawIndexedIndirectCount, draw_indexed_indirect_count),
    LAYER_HOOK(CmdBindIndexBuffer, bind_indices),
    LAYER_HOOK(CmdBindVertexBuffers, bind_vertices),
    LAYER_HOOK(CmdBindVertexBuffers2, bind_vertices2),
    {0},
};
