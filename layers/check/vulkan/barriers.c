/* Both forms of barriers. A wait for events counts as a barrier with the same masks. */
#include "layers/check/vulkan/recording.h"
#include "layers/check/vulkan/stages.h"

struct dependency {
    VkCommandBuffer commands;
    const char *call;
    VkPipelineStageFlags2 source, destination;
};

static bool is_outside(uint32_t family)
{
    return family == VK_QUEUE_FAMILY_EXTERNAL || family == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

static void record_transfer(struct dependency dependency, struct target target, uint32_t from,
                            uint32_t to, VkImageLayout old_layout, VkImageLayout new_layout)
{
    struct event step = {.before = stages_up_to(dependency.source),
                         .after = stages_from(dependency.destination)};
    if (old_layout != new_layout && old_layout == VK_IMAGE_LAYOUT_UNDEFINED && !is_outside(to))
        step.flags = USE_DISCARDS;
    if (is_outside(from) != is_outside(to)) {
        step.kind = is_outside(from) ? EVENT_ACQUIRE : EVENT_RELEASE;
    } else if (old_layout != new_layout) {
        step.kind = EVENT_USE;
        step.flags |= USE_TRANSITION | USE_READS;
    } else {
        return;
    }
    record_step(dependency.commands, dependency.call, step, target);
}

#define RECORD_BUFFER(dependency, barrier) record_transfer(dependency, buffer_target((dependency).commands, (barrier)->buffer, (barrier)->offset, (barrier)->size), (barrier)->srcQueueFamilyIndex, (barrier)->dstQueueFamilyIndex, 0, 0)
#define RECORD_IMAGE(dependency, barrier) record_transfer(dependency, image_target((dependency).commands, (barrier)->image, (barrier)->subresourceRange), (barrier)->srcQueueFamilyIndex, (barrier)->dstQueueFamilyIndex, (barrier)->oldLayout, (barrier)->newLayout)

#define BARRIER_PARAMETERS uint32_t memory_count, const VkMemoryBarrier *memories, uint32_t buffer_count, const VkBufferMemoryBarrier *buffers, uint32_t image_count, const VkImageMemoryBarrier *images
#define BARRIERS memory_count, memories, buffer_count, buffers, image_count, images

static void record_first_form(struct dependency dependency, uint32_t buffer_count,
                              const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                              const VkImageMemoryBarrier *images)
{
    for (uint32_t i = 0; i < buffer_count; i++)
        RECORD_BUFFER(dependency, &buffers[i]);
    for (uint32_t i = 0; i < image_count; i++)
        RECORD_IMAGE(dependency, &images[i]);
    record_barrier(dependency.commands, dependency.source, dependency.destination);
}

static void record_second_form(VkCommandBuffer commands, const char *call,
                               const VkDependencyInfo *info)
{
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++) {
        const VkBufferMemoryBarrier2 *barrier = &info->pBufferMemoryBarriers[i];
        const struct dependency dependency = {commands, call, barrier->srcStageMask,
                                              barrier->dstStageMask};
        RECORD_BUFFER(dependency, barrier);
        record_barrier(commands, barrier->srcStageMask, barrier->dstStageMask);
    }
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++) {
        const VkImageMemoryBarrier2 *barrier = &info->pImageMemoryBarriers[i];
        const struct dependency dependency = {commands, call, barrier->srcStageMask,
                                              barrier->dstStageMask};
        RECORD_IMAGE(dependency, barrier);
        record_barrier(commands, barrier->srcStageMask, barrier->dstStageMask);
    }
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++)
        record_barrier(commands, info->pMemoryBarriers[i].srcStageMask,
                       info->pMemoryBarriers[i].dstStageMask);
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags source,
                    VkPipelineStageFlags destination, VkDependencyFlags flags, BARRIER_PARAMETERS)
{
    record_first_form((struct dependency){commands, "vkCmdPipelineBarrier", source, destination},
                      buffer_count, buffers, image_count, images);
    NEXT(commands).CmdPipelineBarrier(commands, source, destination, flags, BARRIERS);
}

static void wait_for_events(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                            VkPipelineStageFlags source, VkPipelineStageFlags destination,
                            BARRIER_PARAMETERS)
{
    record_first_form((struct dependency){commands, "vkCmdWaitEvents", source, destination},
                      buffer_count, buffers, image_count, images);
    NEXT(commands).CmdWaitEvents(commands, count, events, source, destination, BARRIERS);
}

static void barrier2(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    record_second_form(commands, "vkCmdPipelineBarrier2", info);
    NEXT(commands).CmdPipelineBarrier2(commands, info);
}

static void wait_for_events2(VkCommandBuffer commands, uint32_t count, const VkEvent *events,
                             const VkDependencyInfo *infos)
{
    for (uint32_t i = 0; i < count; i++)
        record_second_form(commands, "vkCmdWaitEvents2", &infos[i]);
    NEXT(commands).CmdWaitEvents2(commands, count, events, infos);
}

const struct layer_hook barrier_hooks[] = {
    LAYER_HOOK(CmdPipelineBarrier, barrier),
    LAYER_HOOK(CmdPipelineBarrier2, barrier2),
    LAYER_HOOK(CmdWaitEvents, wait_for_events),
    LAYER_HOOK(CmdWaitEvents2, wait_for_events2),
    {0},
};
