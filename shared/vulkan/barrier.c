#include "shared/vulkan/barrier.h"

#include "shared/vulkan/image.h"

#define SCOPES(before, after)                                                                      \
    .srcStageMask = (before).stages, .srcAccessMask = (before).access,                             \
    .dstStageMask = (after).stages, .dstAccessMask = (after).access

void vulkan_order_all_memory(struct vulkan_barrier *barrier, struct vulkan_use before,
                             struct vulkan_use after)
{
    barrier->globals[barrier->global_count++] =
        (VkMemoryBarrier2){.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, SCOPES(before, after)};
}

void vulkan_order_resource(struct vulkan_barrier *barrier, const struct vulkan_memory *memory,
                           struct vulkan_use before, struct vulkan_use after,
                           struct vulkan_transfer transfer)
{
    if (memory->image)
        barrier->images[barrier->image_count++] = (VkImageMemoryBarrier2){
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
            SCOPES(before, after),
            .oldLayout = before.layout,
            .newLayout = after.layout,
            .srcQueueFamilyIndex = transfer.from,
            .dstQueueFamilyIndex = transfer.to,
            .image = memory->image,
            .subresourceRange = {vulkan_aspect(memory->spec.image.format), 0,
                                 VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS},
        };
    else
        barrier->buffers[barrier->buffer_count++] = (VkBufferMemoryBarrier2){
            .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
            SCOPES(before, after),
            .srcQueueFamilyIndex = transfer.from,
            .dstQueueFamilyIndex = transfer.to,
            .buffer = memory->buffer,
            .size = VK_WHOLE_SIZE,
        };
}

/* The bits that the first form lacks lie above its 32, and each is part of one that it has. */
static VkPipelineStageFlags coarse_stages(VkPipelineStageFlags2 stages)
{
    if (stages & (VK_PIPELINE_STAGE_2_COPY_BIT | VK_PIPELINE_STAGE_2_BLIT_BIT |
                  VK_PIPELINE_STAGE_2_RESOLVE_BIT | VK_PIPELINE_STAGE_2_CLEAR_BIT))
        stages |= VK_PIPELINE_STAGE_TRANSFER_BIT;
    if (stages &
        (VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT | VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT))
        stages |= VK_PIPELINE_STAGE_VERTEX_INPUT_BIT;
    return (VkPipelineStageFlags)stages;
}

static VkAccessFlags coarse_access(VkAccessFlags2 access)
{
    if (access & (VK_ACCESS_2_SHADER_SAMPLED_READ_BIT | VK_ACCESS_2_SHADER_STORAGE_READ_BIT))
        access |= VK_ACCESS_SHADER_READ_BIT;
    if (access & VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT)
        access |= VK_ACCESS_SHADER_WRITE_BIT;
    return (VkAccessFlags)access;
}

/* The first form has one pair of stage masks for the whole call. */
#define COARSE_SCOPES(fine)                                                                        \
    .srcAccessMask = (before |= coarse_stages((fine)->srcStageMask),                               \
                      coarse_access((fine)->srcAccessMask)),                                       \
    .dstAccessMask = (after |= coarse_stages((fine)->dstStageMask),                                \
                      coarse_access((fine)->dstAccessMask))

static void record_first_form(VkCommandBuffer commands, const struct vulkan_barrier *barrier)
{
    VkPipelineStageFlags before = 0, after = 0;
    VkMemoryBarrier globals[BARRIER_LIMIT];
    VkBufferMemoryBarrier buffers[BARRIER_LIMIT];
    VkImageMemoryBarrier images[BARRIER_LIMIT];
    for (uint32_t i = 0; i < barrier->global_count; i++)
        globals[i] = (VkMemoryBarrier){.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                       COARSE_SCOPES(&barrier->globals[i])};
    for (uint32_t i = 0; i < barrier->buffer_count; i++) {
        const VkBufferMemoryBarrier2 *fine = &barrier->buffers[i];
        buffers[i] = (VkBufferMemoryBarrier){.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                             COARSE_SCOPES(fine),
                                             .srcQueueFamilyIndex = fine->srcQueueFamilyIndex,
                                             .dstQueueFamilyIndex = fine->dstQueueFamilyIndex,
                                             .buffer = fine->buffer,
                                             .size = fine->size};
    }
    for (uint32_t i = 0; i < barrier->image_count; i++) {
        const VkImageMemoryBarrier2 *fine = &barrier->images[i];
        images[i] = (VkImageMemoryBarrier){.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                           COARSE_SCOPES(fine),
                                           .oldLayout = fine->oldLayout,
                                           .newLayout = fine->newLayout,
                                           .srcQueueFamilyIndex = fine->srcQueueFamilyIndex,
                                           .dstQueueFamilyIndex = fine->dstQueueFamilyIndex,
                                           .image = fine->image,
                                           .subresourceRange = fine->subresourceRange};
    }
    vkCmdPipelineBarrier(commands, before ? before : VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         after ? after : VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0,
                         barrier->global_count, globals, barrier->buffer_count, buffers,
                         barrier->image_count, images);
}

void vulkan_record_barrier(const struct vulkan_session *session, VkCommandBuffer commands,
                           const struct vulkan_barrier *barrier)
{
    const VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .memoryBarrierCount = barrier->global_count,
        .pMemoryBarriers = barrier->globals,
        .bufferMemoryBarrierCount = barrier->buffer_count,
        .pBufferMemoryBarriers = barrier->buffers,
        .imageMemoryBarrierCount = barrier->image_count,
        .pImageMemoryBarriers = barrier->images,
    };
    if (barrier->global_count + barrier->buffer_count + barrier->image_count == 0)
        return;
    if (session->habits.barrier == FORM_2)
        session->khr.vkCmdPipelineBarrier2KHR(commands, &dependency);
    else
        record_first_form(commands, barrier);
}
