/* What descriptor sets hold. Which elements of an array a shader reads is not known here. */
#include "layers/check/vulkan/descriptors.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PUSHED = 64 /* bindings, by number */
};

/* A layout is a set that holds nothing. */
struct descriptor_set {
    struct object object;
    uint32_t count, dynamic_count;
    struct binding {
        uint32_t number, length;
        bool dynamic;
        struct target target; /* if its length is 1 */
    } bindings[];             /* by number */
};

struct update_template {
    struct object object;
    VkPipelineBindPoint point;
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
};

static size_t size_of_set(uint32_t count)
{
    return sizeof(struct descriptor_set) + count * sizeof(struct binding);
}

static int compare_bindings(const void *left, const void *right)
{
    uint32_t one = ((const struct binding *)left)->number,
             other = ((const struct binding *)right)->number;
    return (one > other) - (one < other);
}

static struct binding *find_binding(const struct descriptor_set *set, uint32_t number)
{
    return set ? bsearch(&(struct binding){number}, set->bindings, set->count,
                         sizeof *set->bindings, compare_bindings)
               : NULL;
}

/* An update that runs past the end of a binding goes on in the next. */
static struct binding *binding_at(const struct descriptor_set *set, uint32_t number,
                                  uint32_t element)
{
    for (struct binding *binding = find_binding(set, number);
         binding && binding < set->bindings + set->count; binding++) {
        if (element < binding->length)
            return binding;
        element -= binding->length;
    }
    return NULL;
}

static VkResult create_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *handle)
{
    VkResult result = NEXT(device).CreateDescriptorSetLayout(device, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    struct descriptor_set *layout =
        REMEMBER(device, DESCRIPTOR_SET_LAYOUT, *handle, size_of_set(info->bindingCount), NULL);
    for (; layout->count < info->bindingCount; layout->count++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[layout->count];
        bool dynamic = given->descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
                       given->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
        layout->bindings[layout->count] =
            (struct binding){given->binding, given->descriptorCount, dynamic};
        layout->dynamic_count += dynamic ? given->descriptorCount : 0;
    }
    qsort(layout->bindings, layout->count, sizeof *layout->bindings, compare_bindings);
    return VK_SUCCESS;
}

static VkResult allocate(VkDevice device, const VkDescriptorSetAllocateInfo *info,
                         VkDescriptorSet *handles)
{
    VkResult result = NEXT(device).AllocateDescriptorSets(device, info, handles);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->descriptorSetCount; i++) {
        const struct descriptor_set *layout =
            RECALL(device, DESCRIPTOR_SET_LAYOUT, info->pSetLayouts[i]);
        if (!layout)
            continue;
        struct descriptor_set *set =
            REMEMBER(device, DESCRIPTOR_SET, handles[i], size_of_set(layout->count), NULL);
        set->object.pool = (uint64_t)info->descriptorPool;
        set->count = layout->count;
        set->dynamic_count = layout->dynamic_count;
        memcpy(set->bindings, layout->bindings, layout->count * sizeof *set->bindings);
    }
    return result;
}

static VkResult free_sets(VkDevice device, VkDescriptorPool pool, uint32_t count,
                          const VkDescriptorSet *handles)
{
    for (uint32_t i = 0; i < count; i++)
        FORGET(device, DESCRIPTOR_SET, handles[i]);
    return NEXT(device).FreeDescriptorSets(device, pool, count, handles);
}

static VkResult reset_pool(VkDevice device, VkDescriptorPool pool, VkDescriptorPoolResetFlags flags)
{
    objects_remove_pool(&device_of(device)->objects, VK_OBJECT_TYPE_DESCRIPTOR_SET, (uint64_t)pool);
    return NEXT(device).ResetDescriptorPool(device, pool, flags);
}

static void destroy_pool(VkDevice device, VkDescriptorPool pool,
                         const VkAllocationCallbacks *allocator)
{
    objects_remove_pool(&device_of(device)->objects, VK_OBJECT_TYPE_DESCRIPTOR_SET, (uint64_t)pool);
    NEXT(device).DestroyDescriptorPool(device, pool, allocator);
}

enum source {
    FROM_NOTHING,
    FROM_IMAGE,
    FROM_BUFFER,
    FROM_BUFFER_VIEW,
};

static enum source source_of(VkDescriptorType type)
{
    switch (type) {
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
        return FROM_IMAGE;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        return FROM_BUFFER_VIEW;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC:
        return FROM_BUFFER;
    default:
        return FROM_NOTHING;
    }
}

static struct target target_in(const void *owner, enum source source, const void *info)
{
    const VkDescriptorBufferInfo *buffer = info;
    if (source == FROM_IMAGE)
        return image_view_target(owner, ((const VkDescriptorImageInfo *)info)->imageView);
    if (source == FROM_BUFFER_VIEW)
        return buffer_view_target(owner, *(const VkBufferView *)info);
    return buffer_target(owner, buffer->buffer, buffer->offset, buffer->range);
}

static void store(struct binding *binding, struct target target)
{
    if (binding && binding->length == 1)
        binding->target = target;
    else if (target.memory)
        tell_unseen("shaders' access to shared memory through an array of descriptors");
}

static void apply_entry(const void *owner, const struct descriptor_set *set,
                        const VkDescriptorUpdateTemplateEntry *entry, const char *data)
{
    enum source source = source_of(entry->descriptorType);
    for (uint32_t i = 0; data && source != FROM_NOTHING && i < entry->descriptorCount; i++)
        store(binding_at(set, entry->dstBinding, entry->dstArrayElement + i),
              target_in(owner, source, data + entry->offset + i * entry->stride));
}

static void apply_write(const void *owner, const struct descriptor_set *set,
                        const VkWriteDescriptorSet *write)
{
    const struct {
        const void *data;
        size_t stride;
    } arrays[] = {
        [FROM_IMAGE] = {write->pImageInfo, sizeof *write->pImageInfo},
        [FROM_BUFFER] = {write->pBufferInfo, sizeof *write->pBufferInfo},
        [FROM_BUFFER_VIEW] = {write->pTexelBufferView, sizeof(VkBufferView)},
    };
    enum source source = source_of(write->descriptorType);
    const VkDescriptorUpdateTemplateEntry entry = {write->dstBinding,
                                                   write->dstArrayElement,
                                                   write->descriptorCount,
                                                   write->descriptorType,
                                                   0,
                                                   arrays[source].stride};
    apply_entry(owner, set, &entry, arrays[source].data);
}

static void apply_template(const void *owner, const struct descriptor_set *set,
                           const struct update_template *template, const void *data)
{
    for (uint32_t i = 0; template && i < template->count; i++)
        apply_entry(owner, set, &template->entries[i], data);
}

static void apply_copy(VkDevice device, const VkCopyDescriptorSet *copy)
{
    const struct descriptor_set *from = RECALL(device, DESCRIPTOR_SET, copy->srcSet);
    const struct descriptor_set *to = RECALL(device, DESCRIPTOR_SET, copy->dstSet);
    for (uint32_t i = 0; i < copy->descriptorCount; i++) {
        const struct binding *source =
            binding_at(from, copy->srcBinding, copy->srcArrayElement + i);
        store(binding_at(to, copy->dstBinding, copy->dstArrayElement + i),
              source ? source->target : (struct target){0});
    }
}

static void update(VkDevice device, uint32_t write_count, const VkWriteDescriptorSet *writes,
                   uint32_t copy_count, const VkCopyDescriptorSet *copies)
{
    for (uint32_t i = 0; i < write_count; i++)
        apply_write(device, RECALL(device, DESCRIPTOR_SET, writes[i].dstSet), &writes[i]);
    for (uint32_t i = 0; i < copy_count; i++)
        apply_copy(device, &copies[i]);
    NEXT(device).UpdateDescriptorSets(device, write_count, writes, copy_count, copies);
}

static VkResult create_template(VkDevice device, const VkDescriptorUpdateTemplateCreateInfo *info,
                                const VkAllocationCallbacks *allocator,
                                VkDescriptorUpdateTemplate *handle)
{
    VkResult result = NEXT(device).CreateDescriptorUpdateTemplate(device, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    size_t size = info->descriptorUpdateEntryCount * sizeof *info->pDescriptorUpdateEntries;
    struct update_template *template =
        REMEMBER(device, DESCRIPTOR_UPDATE_TEMPLATE, *handle, sizeof *template + size, NULL);
    template->point = info->pipelineBindPoint;
    template->count = info->descriptorUpdateEntryCount;
    memcpy(template->entries, info->pDescriptorUpdateEntries, size);
    return VK_SUCCESS;
}

static void update_by_template(VkDevice device, VkDescriptorSet set,
                               VkDescriptorUpdateTemplate template, const void *data)
{
    apply_template(device, RECALL(device, DESCRIPTOR_SET, set),
                   RECALL(device, DESCRIPTOR_UPDATE_TEMPLATE, template), data);
    NEXT(device).UpdateDescriptorSetWithTemplate(device, set, template, data);
}

static uint32_t common_offset(uint32_t count, const uint32_t *offsets)
{
    for (uint32_t i = 1; i < count; i++)
        if (offsets[i] != offsets[0])
            return UINT32_MAX;
    return count > 0 ? offsets[0] : 0;
}

static void bind(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                 uint32_t first, uint32_t count, const VkDescriptorSet *handles,
                 uint32_t offset_count, const uint32_t *offsets)
{
    struct bound *bound = bound_at(commands, point);
    for (uint32_t i = 0, taken = 0; bound && i < count && first + i < MOST_SETS; i++) {
        const struct descriptor_set *set = RECALL(commands, DESCRIPTOR_SET, handles[i]);
        uint32_t own = set && taken + set->dynamic_count <= offset_count ? set->dynamic_count : 0;
        bound->sets[first + i] =
            (struct bound_set){handles[i], own ? common_offset(own, offsets + taken) : 0};
        taken += own;
    }
    NEXT(commands).CmdBindDescriptorSets(commands, point, layout, first, count, handles,
                                         offset_count, offsets);
}

/* With no layout at hand, each number is taken for a binding of one descriptor. */
static const struct descriptor_set *pushed_set(VkCommandBuffer commands, VkPipelineBindPoint point,
                                               uint32_t index)
{
    struct bound *bound = bound_at(commands, point);
    if (!bound || index >= MOST_SETS)
        return NULL;
    if (!bound->pushed) {
        struct descriptor_set *set = bound->pushed =
            handoff_allocate(NULL, size_of_set(MOST_PUSHED));
        for (; set->count < MOST_PUSHED; set->count++)
            set->bindings[set->count] = (struct binding){set->count, 1};
    }
    bound->sets[index] = (struct bound_set){.is_pushed = true};
    return bound->pushed;
}

static void push(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
                 uint32_t index, uint32_t count, const VkWriteDescriptorSet *writes)
{
    const struct descriptor_set *set = pushed_set(commands, point, index);
    for (uint32_t i = 0; set && i < count; i++)
        apply_write(commands, set, &writes[i]);
    NEXT(commands).CmdPushDescriptorSet(commands, point, layout, index, count, writes);
}

static void push_by_template(VkCommandBuffer commands, VkDescriptorUpdateTemplate handle,
                             VkPipelineLayout layout, uint32_t index, const void *data)
{
    const struct update_template *template = RECALL(commands, DESCRIPTOR_UPDATE_TEMPLATE, handle);
    if (template)
        apply_template(commands, pushed_set(commands, template->point, index), template, data);
    NEXT(commands).CmdPushDescriptorSetWithTemplate(commands, handle, layout, index, data);
}

struct target bound_target(VkCommandBuffer commands, const struct bound *bound, uint32_t set,
                           uint32_t number)
{
    if (set >= MOST_SETS)
        return (struct target){0};
    const struct bound_set *slot = &bound->sets[set];
    const struct binding *binding = find_binding(
        slot->is_pushed ? bound->pushed : RECALL(commands, DESCRIPTOR_SET, slot->handle), number);
    if (!binding || !binding->target.memory)
        return (struct target){0};
    if (binding->dynamic && slot->dynamic_offset == UINT32_MAX) {
        tell_unseen(
            "shaders' access to shared memory through a set with differing dynamic offsets");
        return (struct target){0};
    }
    struct target target = binding->target;
    target.offset += binding->dynamic ? slot->dynamic_offset : 0;
    return target;
}

DESTROYER(DescriptorSetLayout, DESCRIPTOR_SET_LAYOUT)
DESTROYER(DescriptorUpdateTemplate, DESCRIPTOR_UPDATE_TEMPLATE)

const struct layer_hook descriptor_hooks[] = {
    LAYER_HOOK(CreateDescriptorSetLayout, create_layout),
    LAYER_HOOK(DestroyDescriptorSetLayout, destroy_DescriptorSetLayout),
    LAYER_HOOK(AllocateDescriptorSets, allocate),
    LAYER_HOOK(FreeDescriptorSets, free_sets),
    LAYER_HOOK(ResetDescriptorPool, reset_pool),
    LAYER_HOOK(DestroyDescriptorPool, destroy_pool),
    LAYER_HOOK(UpdateDescriptorSets, update),
    LAYER_HOOK(CreateDescriptorUpdateTemplate, create_template),
    LAYER_HOOK(DestroyDescriptorUpdateTemplate, destroy_DescriptorUpdateTemplate),
    LAYER_HOOK(UpdateDescriptorSetWithTemplate, update_by_template),
    LAYER_HOOK(CmdBindDescriptorSets, bind),
    LAYER_HOOK(CmdPushDescriptorSet, push),
    LAYER_HOOK(CmdPushDescriptorSetWithTemplate, push_by_template),
    {0},
};
