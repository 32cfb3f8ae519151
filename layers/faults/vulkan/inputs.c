/* Faults in which one way of reading shared memory sees nothing. Its command is left out. */
#include "layers/faults/vulkan/faults.h"

/* What a descriptor set's latest update gave it. */
struct set {
    struct record record;
    bool shared_uniforms, shared_texture;
};

static struct records sets;
/* A thread records one command buffer at a time, or near enough for a fault. */
static _Thread_local struct {
    struct set set;
    bool shared_vertices, shared_indices;
} bound;

static void note_descriptor(const VkWriteDescriptorSet *write, bool first)
{
    struct set *set = record_find(&sets, write->dstSet);
    if (!set)
        set = record_add(&sets, write->dstSet, sizeof *set);
    if (first)
        set->shared_uniforms = set->shared_texture = false;
    if (write->descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
        set->shared_uniforms |= is_shared_buffer(write->pBufferInfo->buffer);
    if (write->descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        set->shared_texture |= is_shared_view(write->pImageInfo->imageView);
}

static void update_sets(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes,
                        uint32_t copy_count, const VkCopyDescriptorSet *copies)
{
    if (SELECTED(vk_uniform_read_lost) || SELECTED(vk_fragment_read_lost))
        for (uint32_t i = 0; i < count; i++)
            note_descriptor(&writes[i], i == 0 || writes[i].dstSet != writes[i - 1].dstSet);
    NEXT(device).UpdateDescriptorSets(device, count, writes, copy_count, copies);
}

static void bind_sets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                      uint32_t first, uint32_t count, const VkDescriptorSet *handles,
                      uint32_t offset_count, const uint32_t *offsets)
{
    const struct set *set = record_find(&sets, handles[0]);
    bound.set = set ? *set : (struct set){0};
    NEXT(commands).CmdBindDescriptorSets(commands, point, layout, first, count, handles,
                                         offset_count, offsets);
}

static void bind_vertices(VkCommandBuffer commands, uint32_t first, uint32_t count,
                          const VkBuffer *buffers, const VkDeviceSize *offsets)
{
    bound.shared_vertices = is_shared_buffer(buffers[0]);
    NEXT(commands).CmdBindVertexBuffers(commands, first, count, buffers, offsets);
}

static void bind_indices(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset,
                         VkIndexType type)
{
    bound.shared_indices = is_shared_buffer(buffer);
    NEXT(commands).CmdBindIndexBuffer(commands, buffer, offset, type);
}

bool loses_input_of_draw(bool indexed)
{
    bool vertices = bound.shared_vertices;
    bound.shared_vertices = false;
    return (vertices && INJECT(vk_vertex_read_lost)) ||
           (indexed && bound.shared_indices && INJECT(vk_index_read_lost)) ||
           (bound.set.shared_texture && INJECT(vk_fragment_read_lost));
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z)
{
    if (!(bound.set.shared_uniforms && INJECT(vk_uniform_read_lost)))
        NEXT(commands).CmdDispatch(commands, x, y, z);
}

static void dispatch_indirectly(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset)
{
    if (!(is_shared_buffer(buffer) && INJECT(vk_indirect_read_lost)))
        NEXT(commands).CmdDispatchIndirect(commands, buffer, offset);
}

const struct layer_hook input_hooks[] = {
    LAYER_HOOK(UpdateDescriptorSets, update_sets),
    LAYER_HOOK(CmdBindDescriptorSets, bind_sets),
    LAYER_HOOK(CmdBindVertexBuffers, bind_vertices),
    LAYER_HOOK(CmdBindIndexBuffer, bind_indices),
    LAYER_HOOK(CmdDispatch, dispatch),
    LAYER_HOOK(CmdDispatchIndirect, dispatch_indirectly),
    {0},
};
