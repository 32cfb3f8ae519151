/* Faults in the buffers and images that are bound to shared memory. */
#include <stdlib.h>

#include "layers/faults/vulkan/faults.h"

static struct records external_buffers, external_images, external_views;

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
    if (offset && is_imported_memory(memory) && INJECT(vk_image_bind_ignores_offset))
        offset = 0;
    return NEXT(device).BindImageMemory(device, image, memory, offset);
}

static VkResult bind_images(VkDevice device, uint32_t count, const VkBindImageMemoryInfo *binds)
{
    VkBindImageMemoryInfo *changed = allocated(calloc(count, sizeof *changed));
    for (uint32_t i = 0; i < count; i++) {
        changed[i] = binds[i];
        image_bound(binds[i].memory);
        if (binds[i].memoryOffset && is_imported_memory(binds[i].memory) &&
            layer_find_struct(binds[i].pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO) &&
            INJECT(vk_planar_disjoint_offset_ignored))
            changed[i].memoryOffset = 0;
    }
    VkResult result = NEXT(device).BindImageMemory2(device, count, changed);
    free(changed);
    return result;
}

VkImageUsageFlags shared_image_usage(VkImage handle)
{
    const struct shared_image *image = record_find(&external_images, handle);
    return image ? image->usage : 0;
}

struct shared_image shared_image(VkImage handle)
{
    const struct shared_image *image = record_find(&external_images, handle);
    return image ? *image : (struct shared_image){0};
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkImage *handle)
{
    VkResult result = create_laid_out(device, info, allocator, handle);
    if (result == VK_SUCCESS &&
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO)) {
        struct shared_image *image = record_add(&external_images, *handle, sizeof(*image));
        image->width = info->extent.width;
        image->height = info->extent.height;
        image->format = info->format;
        image->levels = info->mipLevels;
        image->samples = info->samples;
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
    const struct shared_image *image = record_find(&external_images, handle);
    if (!image)
        return;
    if (subresource->aspectMask == VK_IMAGE_ASPECT_PLANE_1_BIT &&
        layout->offset >= layout->rowPitch && INJECT(vk_planar_offset_misreported))
        layout->offset -= layout->rowPitch;
    VkDeviceSize packed = image->width;
    while (packed * 2 <= layout->rowPitch)
        packed *= 2;
    if (packed < layout->rowPitch && INJECT(vk_image_pitch_misreported))
        layout->rowPitch = packed;
}

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkBuffer *handle)
{
    VkResult result = NEXT(device).CreateBuffer(device, info, allocator, handle);
    if (result == VK_SUCCESS &&
        layer_find_struct(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO))
        record_add(&external_buffers, *handle, sizeof(struct record));
    return result;
}

static void destroy_buffer(VkDevice device, VkBuffer handle, const VkAllocationCallbacks *allocator)
{
    free(record_release(&external_buffers, handle));
    NEXT(device).DestroyBuffer(device, handle, allocator);
}

bool is_shared_buffer(VkBuffer handle)
{
    return record_find(&external_buffers, handle);
}

static VkFormat mistaken_format(VkFormat view, VkFormat image)
{
    bool srgb = view == VK_FORMAT_R8G8B8A8_SRGB || view == VK_FORMAT_B8G8R8A8_SRGB;
    if (srgb && view != image && INJECT(vk_srgb_view_ignored))
        return image;
    if (view == VK_FORMAT_A2B10G10R10_UNORM_PACK32 && INJECT(vk_ten_bit_view_swapped))
        return VK_FORMAT_A2R10G10B10_UNORM_PACK32;
    return view;
}

static VkResult create_view(VkDevice device, const VkImageViewCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkImageView *handle)
{
    const struct shared_image *image = record_find(&external_images, info->image);
    VkImageViewCreateInfo changed = *info;
    if (image)
        changed.format = mistaken_format(info->format, image->format);
    VkResult result = NEXT(device).CreateImageView(device, &changed, allocator, handle);
    if (result == VK_SUCCESS && image)
        record_add(&external_views, *handle, sizeof(struct record));
    return result;
}

static void destroy_view(VkDevice device, VkImageView handle,
                         const VkAllocationCallbacks *allocator)
{
    free(record_release(&external_views, handle));
    NEXT(device).DestroyImageView(device, handle, allocator);
}

bool is_shared_view(VkImageView handle)
{
    return record_find(&external_views, handle);
}

const struct layer_hook resource_hooks[] = {
    LAYER_HOOK(BindBufferMemory, bind_buffer),
    LAYER_HOOK(CreateImage, create_image),
    LAYER_HOOK(DestroyImage, destroy_image),
    LAYER_HOOK(GetImageSubresourceLayout, get_layout),
    LAYER_HOOK(CreateBuffer, create_buffer),
    LAYER_HOOK(DestroyBuffer, destroy_buffer),
    LAYER_HOOK(CreateImageView, create_view),
    LAYER_HOOK(DestroyImageView, destroy_view),
    LAYER_HOOK(BindImageMemory, bind_image),
    LAYER_HOOK(BindImageMemory2, bind_images),
    {0},
};
