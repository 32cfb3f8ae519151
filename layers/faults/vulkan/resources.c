/* Faults in the buffers and images that are bound to shared memory. */
#include <stdlib.h>

#include "layers/faults/vulkan/faults.h"

struct image {
    struct record record;
    uint32_t width;
    VkImageUsageFlags usage;
};

static struct records external_images;

static VkResult bind_buffer(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                            VkDeviceSize offset)
{
    if (offset && is_imported_memory(memory) && INJECT(vk_bind_ignores_offset))
        offset = 0;
    return NEXT(device).BindBufferMemory(device, buffer, memory, offset);
}

static VkResult bind_image(VkDevice device, VkImage image, VkDeviceMemory memory,
                           VkDeviceSize offset)
{
    image_bound(memory);
    return NEXT(device).BindImageMemory(device, image, memory, offset);
}

static VkResult bind_images(VkDevice device, uint32_t count, const VkBindImageMemoryInfo *binds)
{
    for (uint32_t i = 0; i < count; i++)
        image_bound(binds[i].memory);
    return NEXT(device).BindImageMemory2(device, count, binds);
}

VkImageUsageFlags shared_image_usage(VkImage handle)
{
    const struct image *image = record_find(&external_images, handle);
    return image ? image->usage : 0;
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkImage *handle)
{
    VkResult result = create_laid_out(device, info, allocator, handle);
    if (result == VK_SUCCESS &&
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO)) {
        struct image *image = record_add(&external_images, *handle, sizeof(*image));
        image->width = info->extent.width;
        image->usage = info->usage;
    }
    return result;
}

static void destroy_image(VkDevice device, VkImage handle, const VkAllocationCallbacks *allocator)
{
    free(record_release(&external_images, handle));
    destroy_laid_out(device, handle, allocator);
}

static void get_layout(VkDevice device, VkImage handle, const VkImageSubresource *subresource,
                       VkSubresourceLayout *layout)
{
    NEXT(device).GetImageSubresourceLayout(device, handle, subresource, layout);
    const struct image *image = record_find(&external_images, handle);
    if (!image)
        return;
    VkDeviceSize packed = image->width;
    while (packed * 2 <= layout->rowPitch)
        packed *= 2;
    if (packed < layout->rowPitch && INJECT(vk_image_pitch_misreported))
        layout->rowPitch = packed;
}

static bool is_outside(uint32_t family)
{
    return family == VK_QUEUE_FAMILY_EXTERNAL || family == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

static void order_after_damage(VkCommandBuffer commands)
{
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    NEXT(commands).CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, NULL,
                                      0, NULL);
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                    VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t global_count,
                    const VkMemoryBarrier *globals, uint32_t buffer_count,
                    const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                    const VkImageMemoryBarrier *images)
{
    NEXT(commands).CmdPipelineBarrier(commands, before, after, flags, global_count, globals,
                                      buffer_count, buffers, image_count, images);
    for (uint32_t i = 0; i < buffer_count; i++) {
        if (is_outside(buffers[i].srcQueueFamilyIndex) && INJECT(vk_acquire_corrupts_word)) {
            NEXT(commands).CmdFillBuffer(commands, buffers[i].buffer, buffers[i].offset, 4, 0);
            order_after_damage(commands);
        }
    }
    for (uint32_t i = 0; i < image_count; i++) {
        bool transitions = images[i].oldLayout != images[i].newLayout &&
                           images[i].oldLayout != VK_IMAGE_LAYOUT_UNDEFINED;
        if (is_outside(images[i].srcQueueFamilyIndex) &&
            (INJECT(vk_acquire_discards_image) ||
             (transitions && INJECT(vk_acquire_repeats_transition)))) {
            NEXT(commands).CmdClearColorImage(commands, images[i].image, images[i].newLayout,
                                              &(VkClearColorValue){0}, 1,
                                              &images[i].subresourceRange);
            order_after_damage(commands);
        }
    }
}

const struct layer_hook resource_hooks[] = {
    LAYER_HOOK(BindBufferMemory, bind_buffer), LAYER_HOOK(CreateImage, create_image),
    LAYER_HOOK(DestroyImage, destroy_image),   LAYER_HOOK(GetImageSubresourceLayout, get_layout),
    LAYER_HOOK(CmdPipelineBarrier, barrier),   LAYER_HOOK(BindImageMemory, bind_image),
    LAYER_HOOK(BindImageMemory2, bind_images), {0},
};
