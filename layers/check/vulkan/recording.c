#include "layers/check/vulkan/recording.h"

#include <stdlib.h>
#include <string.h>

#include "layers/check/vulkan/stages.h"

enum {
    LOOK_BACK = 16 /* how far a step is compared with earlier ones */
};

struct recording *recording_of(VkCommandBuffer commands)
{
    return RECALL(commands, COMMAND_BUFFER, (uintptr_t)commands);
}

struct bound *bound_at(VkCommandBuffer commands, VkPipelineBindPoint point)
{
    struct recording *recording = recording_of(commands);
    if (point == VK_PIPELINE_BIND_POINT_GRAPHICS)
        return &recording->graphics;
    return point == VK_PIPELINE_BIND_POINT_COMPUTE ? &recording->compute : NULL;
}

static void append(struct recording *recording, struct event step)
{
    if (recording->count == recording->capacity) {
        recording->capacity = 2 * recording->capacity + 8;
        recording->steps = handoff_allocate(recording->steps, recording->capacity * sizeof step);
    }
    recording->steps[recording->count++] = step;
}

/* Many draws with one texture, or many barriers with nothing shared between them, count once. */
static bool repeats(const struct recording *recording, const struct event *step)
{
    for (size_t back = 1; back <= recording->count && back <= LOOK_BACK; back++) {
        const struct event *earlier = &recording->steps[recording->count - back];
        if (earlier->kind != step->kind)
            return false;
        if (earlier->flags == step->flags && earlier->before == step->before &&
            earlier->after == step->after && earlier->resource == step->resource &&
            earlier->begin == step->begin && earlier->end == step->end)
            return true;
        if (step->kind != EVENT_USE)
            return false;
    }
    return false;
}

void record_barrier(VkCommandBuffer commands, VkPipelineStageFlags2 source,
                    VkPipelineStageFlags2 destination)
{
    struct recording *recording = recording_of(commands);
    const struct event step = {EVENT_BARRIER, .before = stages_up_to(source),
                               .after = stages_from(destination)};
    if (!repeats(recording, &step))
        append(recording, step);
}

static void record_range(VkCommandBuffer commands, const char *call, struct event step,
                         uint64_t begin, uint64_t end)
{
    struct recording *recording = recording_of(commands);
    step.begin = begin;
    step.end = end;
    if (step.kind == EVENT_USE && repeats(recording, &step))
        return;
    step.site = handoff_site(call);
    append(recording, step);
}

/* The driver keeps an image's layout to itself, so each subresource stands for an equal share. */
static uint64_t start_of(const struct target *image, uint32_t level, uint32_t layer)
{
    return image->offset + image->size * ((uint64_t)level * image->layers + layer) /
                               ((uint64_t)image->levels * image->layers);
}

void record_step(VkCommandBuffer commands, const char *call, struct event step,
                 struct target target)
{
    if (!target.memory)
        return;
    step.object = target.memory;
    step.resource = target.resource;
    uint32_t level = target.range.baseMipLevel, end = level + target.range.levelCount,
             layer = target.range.baseArrayLayer;
    if (target.levels == 0)
        record_range(commands, call, step, target.offset, target.offset + target.size);
    else if (target.range.layerCount == target.layers)
        record_range(commands, call, step, start_of(&target, level, 0), start_of(&target, end, 0));
    else
        for (; level < end; level++)
            record_range(commands, call, step, start_of(&target, level, layer),
                         start_of(&target, level, layer + target.range.layerCount));
}

void record_use(VkCommandBuffer commands, const char *call, VkPipelineStageFlags2 stages,
                enum step_flag flags, struct target target)
{
    if (target.memory)
        record_step(commands, call, (struct event){EVENT_USE, flags, .after = stages_of(stages)},
                    target);
}

static void finish(struct object *object)
{
    struct recording *recording = (struct recording *)object;
    free(recording->steps);
    free(recording->graphics.pushed);
    free(recording->compute.pushed);
}

static VkResult allocate(VkDevice device, const VkCommandBufferAllocateInfo *info,
                         VkCommandBuffer *handles)
{
    VkResult result = NEXT(device).AllocateCommandBuffers(device, info, handles);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++) {
        struct object *object = REMEMBER(device, COMMAND_BUFFER, (uintptr_t)handles[i],
                                         sizeof(struct recording), finish);
        object->pool = (uint64_t)info->commandPool;
    }
    return result;
}

static void free_buffers(VkDevice device, VkCommandPool pool, uint32_t count,
                         const VkCommandBuffer *handles)
{
    for (uint32_t i = 0; i < count; i++)
        FORGET(device, COMMAND_BUFFER, (uintptr_t)handles[i]);
    NEXT(device).FreeCommandBuffers(device, pool, count, handles);
}

static void destroy_pool(VkDevice device, VkCommandPool pool,
                         const VkAllocationCallbacks *allocator)
{
    objects_remove_pool(&device_of(device)->objects, VK_OBJECT_TYPE_COMMAND_BUFFER, (uint64_t)pool);
    NEXT(device).DestroyCommandPool(device, pool, allocator);
}

/* Other threads may be walking the table, of which the record's first member is a part. */
static VkResult begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    struct recording *recording = recording_of(commands);
    finish(&recording->object);
    memset((char *)recording + sizeof recording->object, 0,
           sizeof *recording - sizeof recording->object);
    return NEXT(commands).BeginCommandBuffer(commands, info);
}

static void execute(VkCommandBuffer commands, uint32_t count, const VkCommandBuffer *secondaries)
{
    struct recording *recording = recording_of(commands);
    for (uint32_t i = 0; i < count; i++) {
        const struct recording *secondary = recording_of(secondaries[i]);
        for (size_t j = 0; j < secondary->count; j++)
            append(recording, secondary->steps[j]);
    }
    NEXT(commands).CmdExecuteCommands(commands, count, secondaries);
}

const struct layer_hook recording_hooks[] = {
    LAYER_HOOK(AllocateCommandBuffers, allocate), LAYER_HOOK(FreeCommandBuffers, free_buffers),
    LAYER_HOOK(DestroyCommandPool, destroy_pool), LAYER_HOOK(BeginCommandBuffer, begin),
    LAYER_HOOK(CmdExecuteCommands, execute),      {0},
};
