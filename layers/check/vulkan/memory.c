#include "layers/check/vulkan/memory.h"

#include <sys/param.h>

struct resource {
    struct followed followed;
    struct target whole;
    struct image_description image;
    bool addressable;
};

struct view {
    struct object object;
    struct target target;
};

#define FD_TYPES (VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT | VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT)

static enum shared_by type_of(VkExternalMemoryHandleTypeFlagBits type)
{
    return type == VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT ? BY_DMA_BUF : BY_OPAQUE_FD;
}

static struct description describe_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                          uint64_t handle)
{
    const VkMemoryDedicatedAllocateInfo *dedicated =
        FIND_STRUCT(info, MEMORY_DEDICATED_ALLOCATE_INFO);
    struct description description = describe(device, SHARED_MEMORY, "VkDeviceMemory", handle);
    description.exact = true;
    description.dedicated = dedicated && (dedicated->buffer || dedicated->image);
    description.memory_type = info->memoryTypeIndex;
    description.size = info->allocationSize;
    return description;
}

static VkResult allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                         const VkAllocationCallbacks *allocator, VkDeviceMemory *handle)
{
    const VkExportMemoryAllocateInfo *export = FIND_STRUCT(info, EXPORT_MEMORY_ALLOCATE_INFO);
    const VkImportMemoryFdInfoKHR *import = FIND_STRUCT(info, IMPORT_MEMORY_FD_INFO_KHR);
    uint64_t id = 0;
    uint32_t site = 0;
    if (import && import->handleType) {
        struct description description = describe_memory(device, info, 0);
        description.handle_type = type_of(import->handleType);
        site = handoff_site("vkAllocateMemory");
        id = handoff_import(&description, import->fd, site);
    }
    VkResult result = NEXT(device).AllocateMemory(device, info, allocator, handle);
    if (id)
        handoff_imported(id, import->fd, site, result == VK_SUCCESS);
    if (result != VK_SUCCESS)
        return result;
    if (!id && export && export->handleTypes & FD_TYPES) {
        const struct description description = describe_memory(device, info, (uint64_t)*handle);
        id = handoff_create(&description, 0);
    }
    if (id)
        follow_as(REMEMBER(device, DEVICE_MEMORY, *handle, sizeof(struct followed), stop_following),
                  id);
    if (FIND_STRUCT(info, IMPORT_MEMORY_HOST_POINTER_INFO_EXT))
        tell_unseen("memory that is imported from a host pointer");
    return VK_SUCCESS;
}

static void free_memory(VkDevice device, VkDeviceMemory handle,
                        const VkAllocationCallbacks *allocator)
{
    FORGET(device, DEVICE_MEMORY, handle);
    NEXT(device).FreeMemory(device, handle, allocator);
}

static VkResult export_memory(VkDevice device, const VkMemoryGetFdInfoKHR *info, int *fd)
{
    VkResult result = NEXT(device).GetMemoryFdKHR(device, info, fd);
    const struct followed *memory = RECALL(device, DEVICE_MEMORY, info->memory);
    if (result == VK_SUCCESS && memory)
        handoff_export(memory->id, type_of(info->handleType), *fd,
                       handoff_site("vkGetMemoryFdKHR"));
    return result;
}

static VkResult map(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void **data)
{
    if (RECALL(device, DEVICE_MEMORY, memory))
        tell_unseen("the host's access to shared memory, through vkMapMemory");
    return NEXT(device).MapMemory(device, memory, offset, size, flags, data);
}

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkBuffer *handle)
{
    VkResult result = NEXT(device).CreateBuffer(device, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    struct resource *buffer = REMEMBER(device, BUFFER, *handle, sizeof *buffer, stop_following);
    buffer->whole.size = info->size;
    buffer->addressable = info->usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    return VK_SUCCESS;
}

/* Of the plain colour formats, which are numbered in runs of one size. 0 for the others. */
static uint32_t pixel_size_of(VkFormat format)
{
    static const struct {
        VkFormat last;
        uint32_t size;
    } runs[] = {
        {VK_FORMAT_R4G4_UNORM_PACK8, 1},  {VK_FORMAT_A1R5G5B5_UNORM_PACK16, 2},
        {VK_FORMAT_R8_SRGB, 1},           {VK_FORMAT_R8G8_SRGB, 2},
        {VK_FORMAT_B8G8R8_SRGB, 3},       {VK_FORMAT_A2B10G10R10_SINT_PACK32, 4},
        {VK_FORMAT_R16_SFLOAT, 2},        {VK_FORMAT_R16G16_SFLOAT, 4},
        {VK_FORMAT_R16G16B16_SFLOAT, 6},  {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
        {VK_FORMAT_R32_SFLOAT, 4},        {VK_FORMAT_R32G32_SFLOAT, 8},
        {VK_FORMAT_R32G32B32_SFLOAT, 12}, {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    };
    for (size_t i = 0; format != VK_FORMAT_UNDEFINED && i < COUNT_OF(runs); i++)
        if (format <= runs[i].last)
            return runs[i].size;
    return 0;
}

static struct image_description describe_image(VkDevice device, const VkImageCreateInfo *info,
                                               VkImage handle)
{
    struct image_description description = {info->extent.width, info->extent.height,
                                            info->extent.depth, info->arrayLayers,
                                            pixel_size_of(info->format)};
    const VkExternalMemoryImageCreateInfo *external =
        FIND_STRUCT(info, EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
    if (external && external->handleTypes == VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT) {
        description.format = info->format;
        description.levels = info->mipLevels;
        description.samples = info->samples;
        description.tiling = info->tiling + 1;
        description.usage = info->usage;
        description.flags = info->flags + 1;
    }
    if (external && info->tiling == VK_IMAGE_TILING_LINEAR && description.pixel_size &&
        info->extent.height > 1) {
        VkSubresourceLayout layout;
        NEXT(device).GetImageSubresourceLayout(
            device, handle, &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT}, &layout);
        description.row_pitch = layout.rowPitch;
    }
    return description;
}

static VkResult create_image(VkDevice device, const VkImageCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkImage *handle)
{
    VkResult result = NEXT(device).CreateImage(device, info, allocator, handle);
    if (result != VK_SUCCESS)
        return result;
    if (info->flags & VK_IMAGE_CREATE_DISJOINT_BIT) {
        tell_unseen("images whose planes are bound one by one");
        return VK_SUCCESS;
    }
    struct resource *image = REMEMBER(device, IMAGE, *handle, sizeof *image, stop_following);
    image->whole = (struct target){.levels = info->mipLevels, .layers = info->arrayLayers};
    image->image = describe_image(device, info, *handle);
    return VK_SUCCESS;
}

/* Returns whether the memory can be shared. */
static bool place(VkDevice device, struct resource *resource, const char *type,
                  VkDeviceMemory handle, VkDeviceSize offset)
{
    const struct followed *memory = RECALL(device, DEVICE_MEMORY, handle);
    if (!memory || !resource)
        return false;
    const struct description description =
        describe(device, SHARED_RESOURCE, type, resource->followed.object.handle);
    follow_as(&resource->followed, handoff_create(&description, 0));
    resource->whole.memory = memory->id;
    resource->whole.resource = resource->followed.id;
    resource->whole.offset = offset;
    return true;
}

static void place_buffer(VkDevice device, VkBuffer handle, VkDeviceMemory memory,
                         VkDeviceSize offset)
{
    struct resource *buffer = RECALL(device, BUFFER, handle);
    if (place(device, buffer, "VkBuffer", memory, offset) && buffer->addressable)
        tell_unseen("shaders' access to a shared buffer by its address");
}

static void place_image(VkDevice device, const char *call, VkImage handle, VkDeviceMemory memory,
                        VkDeviceSize offset)
{
    struct resource *image = RECALL(device, IMAGE, handle);
    if (!place(device, image, "VkImage", memory, offset))
        return;
    VkMemoryRequirements requirements;
    NEXT(device).GetImageMemoryRequirements(device, handle, &requirements);
    image->whole.size = requirements.size;
    handoff_attach((struct event){EVENT_IMAGE, .site = handoff_site(call),
                                  .object = image->whole.memory, .resource = image->whole.resource,
                                  .begin = offset},
                   &image->image, sizeof image->image, -1);
}

static VkResult bind_buffer(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                            VkDeviceSize offset)
{
    place_buffer(device, buffer, memory, offset);
    return NEXT(device).BindBufferMemory(device, buffer, memory, offset);
}

static VkResult bind_buffers(VkDevice device, uint32_t count, const VkBindBufferMemoryInfo *infos)
{
    for (uint32_t i = 0; i < count; i++)
        place_buffer(device, infos[i].buffer, infos[i].memory, infos[i].memoryOffset);
    return NEXT(device).BindBufferMemory2(device, count, infos);
}

static VkResult bind_image(VkDevice device, VkImage image, VkDeviceMemory memory,
                           VkDeviceSize offset)
{
    place_image(device, "vkBindImageMemory", image, memory, offset);
    return NEXT(device).BindImageMemory(device, image, memory, offset);
}

static VkResult bind_images(VkDevice device, uint32_t count, const VkBindImageMemoryInfo *infos)
{
    for (uint32_t i = 0; i < count; i++)
        place_image(device, "vkBindImageMemory2", infos[i].image, infos[i].memory,
                    infos[i].memoryOffset);
    return NEXT(device).BindImageMemory2(device, count, infos);
}

struct target buffer_target(const void *owner, VkBuffer handle, VkDeviceSize offset,
                            VkDeviceSize size)
{
    const struct resource *buffer = RECALL(owner, BUFFER, handle);
    if (!buffer || offset >= buffer->whole.size)
        return (struct target){0};
    struct target target = buffer->whole;
    target.offset += offset;
    target.size = MIN(size, target.size - offset);
    return target;
}

/* A view of a 3D image may count its slices as layers. */
struct target image_target(const void *owner, VkImage handle, VkImageSubresourceRange range)
{
    const struct resource *image = RECALL(owner, IMAGE, handle);
    if (!image)
        return (struct target){0};
    struct target target = image->whole;
    range.baseMipLevel = MIN(range.baseMipLevel, target.levels - 1);
    range.baseArrayLayer = MIN(range.baseArrayLayer, target.layers - 1);
    range.levelCount = MIN(range.levelCount, target.levels - range.baseMipLevel);
    range.layerCount = MIN(range.layerCount, target.layers - range.baseArrayLayer);
    target.range = range;
    return target;
}

struct target image_layers_target(const void *owner, VkImage image, VkImageSubresourceLayers layers)
{
    return image_target(owner, image,
                        (VkImageSubresourceRange){layers.aspectMask, layers.mipLevel, 1,
                                                  layers.baseArrayLayer, layers.layerCount});
}

static VkResult create_image_view(VkDevice device, const VkImageViewCreateInfo *info,
                                  const VkAllocationCallbacks *allocator, VkImageView *handle)
{
    VkResult result = NEXT(device).CreateImageView(device, info, allocator, handle);
    struct target target = image_target(device, info->image, info->subresourceRange);
    if (result == VK_SUCCESS && target.memory)
        ((struct view *)REMEMBER(device, IMAGE_VIEW, *handle, sizeof(struct view), NULL))->target =
            target;
    return result;
}

static VkResult create_buffer_view(VkDevice device, const VkBufferViewCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkBufferView *handle)
{
    VkResult result = NEXT(device).CreateBufferView(device, info, allocator, handle);
    struct target target = buffer_target(device, info->buffer, info->offset, info->range);
    if (result == VK_SUCCESS && target.memory)
        ((struct view *)REMEMBER(device, BUFFER_VIEW, *handle, sizeof(struct view), NULL))->target =
            target;
    return result;
}

struct target image_view_target(const void *owner, VkImageView handle)
{
    const struct view *view = RECALL(owner, IMAGE_VIEW, handle);
    return view ? view->target : (struct target){0};
}

struct target buffer_view_target(const void *owner, VkBufferView handle)
{
    const struct view *view = RECALL(owner, BUFFER_VIEW, handle);
    return view ? view->target : (struct target){0};
}

DESTROYER(Buffer, BUFFER)
DESTROYER(Image, IMAGE)
DESTROYER(BufferView, BUFFER_VIEW)
DESTROYER(ImageView, IMAGE_VIEW)

const struct layer_hook memory_hooks[] = {
    LAYER_HOOK(AllocateMemory, allocate),
    LAYER_HOOK(FreeMemory, free_memory),
    LAYER_HOOK(GetMemoryFdKHR, export_memory),
    LAYER_HOOK(MapMemory, map),
    LAYER_HOOK(CreateBuffer, create_buffer),
    LAYER_HOOK(DestroyBuffer, destroy_Buffer),
    LAYER_HOOK(CreateImage, create_image),
    LAYER_HOOK(DestroyImage, destroy_Image),
    LAYER_HOOK(BindBufferMemory, bind_buffer),
    LAYER_HOOK(BindBufferMemory2, bind_buffers),
    LAYER_HOOK(BindImageMemory, bind_image),
    LAYER_HOOK(BindImageMemory2, bind_images),
    LAYER_HOOK(CreateImageView, create_image_view),
    LAYER_HOOK(DestroyImageView, destroy_ImageView),
    LAYER_HOOK(CreateBufferView, create_buffer_view),
    LAYER_HOOK(DestroyBufferView, destroy_BufferView),
    {0},
};
