#include "layers/reference/vulkan/recording.h"

#include <stdlib.h>

#include "layers/reference/core/misuse.h"

struct recording {
    struct object object;
    struct event *events;
    size_t count, capacity;
    size_t closing_releases; /* where the releases that end the list begin */
    bool incomplete;         /* memory ran out, so judging could raise a false alarm */
};

static void finish_recording(struct object *object)
{
    free(((struct recording *)object)->events);
}

static struct recording *recording_of(VkCommandBuffer commands)
{
    return objects_find(&device_of(commands)->objects, VK_OBJECT_TYPE_COMMAND_BUFFER,
                        (uintptr_t)commands);
}

static void append(struct recording *recording, struct event event)
{
    if (recording->count == recording->capacity) {
        size_t capacity = 2 * recording->capacity + 8;
        struct event *events = reallocarray(recording->events, capacity, sizeof(*events));
        if (!events) {
            recording->incomplete = true;
            return;
        }
        recording->events = events;
        recording->capacity = capacity;
    }
    recording->events[recording->count++] = event;
    if (event.action != ACTION_RELEASE)
        recording->closing_releases = recording->count;
}

static struct resource *judged_resource(VkCommandBuffer commands, VkObjectType type,
                                        uint64_t handle)
{
    struct resource *resource = objects_find(&device_of(commands)->objects, type, handle);
    return resource && resource->memory && misuse_is_reported() ? resource : NULL;
}

/* "Whole" and "remaining" are the largest value of their type, so clamping resolves them. */
static struct range clamped(uint64_t first, uint64_t count, uint64_t total)
{
    if (first >= total)
        return (struct range){0};
    return (struct range){first, count < total - first ? first + count : total};
}

void record_buffer(VkCommandBuffer commands, enum action action, VkBuffer buffer,
                   VkDeviceSize offset, VkDeviceSize size)
{
    struct resource *resource = judged_resource(commands, VK_OBJECT_TYPE_BUFFER, (uint64_t)buffer);
    if (!resource)
        return;
    struct range bytes = clamped(offset, size, resource->size);
    append(recording_of(commands), (struct event){resource, action, bytes, bytes});
}

void record_image(VkCommandBuffer commands, enum action action, VkImage image,
                  VkImageSubresourceRange range)
{
    struct resource *resource = judged_resource(commands, VK_OBJECT_TYPE_IMAGE, (uint64_t)image);
    if (!resource)
        return;
    struct recording *recording = recording_of(commands);
    struct range levels = clamped(range.baseMipLevel, range.levelCount, resource->levels);
    struct range layers = clamped(range.baseArrayLayer, range.layerCount, resource->layers);
    uint64_t per_aspect = (uint64_t)resource->levels * resource->layers;
    bool whole = (levels.end - levels.begin) * (layers.end - layers.begin) == per_aspect;

    /* Subresources are numbered by aspect, then level, then layer. */
    for (VkImageAspectFlags aspects = range.aspectMask; aspects; aspects &= aspects - 1) {
        uint64_t base = __builtin_ctz(aspects) * per_aspect;
        if (whole && range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT) {
            append(
                recording,
                (struct event){resource, action, {base, base + per_aspect}, {0, resource->size}});
            continue;
        }
        for (uint64_t level = levels.begin; level < levels.end; level++) {
            uint64_t first = base + level * resource->layers;
            append(recording,
                   (struct event){resource, action, {first + layers.begin, first + layers.end}});
        }
    }
}

static void judge_events(VkCommandBuffer commands, const struct recording *recording, size_t begin,
                         size_t end)
{
    for (size_t i = begin; i < end && !recording->incomplete; i++)
        ownership_judge(device_of(commands), &recording->events[i]);
}

void judge_start(VkCommandBuffer commands)
{
    const struct recording *recording = recording_of(commands);
    judge_events(commands, recording, 0, recording->closing_releases);
}

void judge_end(VkCommandBuffer commands)
{
    const struct recording *recording = recording_of(commands);
    judge_events(commands, recording, recording->closing_releases, recording->count);
}

static void free_commands(VkDevice owner, VkCommandPool pool, uint32_t count,
                          const VkCommandBuffer *handles)
{
    struct device *device = device_of(owner);
    for (uint32_t i = 0; i < count; i++)
        objects_remove(&device->objects, VK_OBJECT_TYPE_COMMAND_BUFFER, (uintptr_t)handles[i]);
    device->driver->next.FreeCommandBuffers(owner, pool, count, handles);
}

static bool add_recording(struct device *device, VkCommandPool pool, VkCommandBuffer commands)
{
    struct recording *recording = calloc(1, sizeof(*recording));
    if (!recording)
        return false;
    recording->object = (struct object){.type = VK_OBJECT_TYPE_COMMAND_BUFFER,
                                        .handle = (uintptr_t)commands,
                                        .pool = (uint64_t)pool,
                                        .finish = finish_recording};
    objects_add(&device->objects, &recording->object);
    return true;
}

static VkResult allocate_commands(VkDevice owner, const VkCommandBufferAllocateInfo *info,
                                  VkCommandBuffer *handles)
{
    struct device *device = device_of(owner);
    VkResult result = device->driver->next.AllocateCommandBuffers(owner, info, handles);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++) {
        if (add_recording(device, info->commandPool, handles[i]))
            continue;
        free_commands(owner, info->commandPool, info->commandBufferCount, handles);
        for (uint32_t j = 0; j < info->commandBufferCount; j++)
            handles[j] = VK_NULL_HANDLE;
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    return result;
}

static void destroy_pool(VkDevice owner, VkCommandPool pool, const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(owner);
    objects_remove_pool(&device->objects, (uint64_t)pool);
    device->driver->next.DestroyCommandPool(owner, pool, allocator);
}

static VkResult begin_commands(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    struct recording *recording = recording_of(commands);
    recording->count = recording->closing_releases = 0;
    recording->incomplete = false;
    return layer_device_of(commands)->next.BeginCommandBuffer(commands, info);
}

static void execute_commands(VkCommandBuffer commands, uint32_t count,
                             const VkCommandBuffer *secondaries)
{
    struct recording *recording = recording_of(commands);
    for (uint32_t i = 0; i < count; i++) {
        const struct recording *secondary = recording_of(secondaries[i]);
        recording->incomplete |= secondary->incomplete;
        for (size_t j = 0; j < secondary->count; j++)
            append(recording, secondary->events[j]);
    }
    layer_device_of(commands)->next.CmdExecuteCommands(commands, count, secondaries);
}

const struct layer_hook recording_hooks[] = {
    LAYER_HOOK(AllocateCommandBuffers, allocate_commands),
    LAYER_HOOK(FreeCommandBuffers, free_commands),
    LAYER_HOOK(DestroyCommandPool, destroy_pool),
    LAYER_HOOK(BeginCommandBuffer, begin_commands),
    LAYER_HOOK(CmdExecuteCommands, execute_commands),
    {0},
};
