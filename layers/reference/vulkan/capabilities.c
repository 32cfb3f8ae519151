/* What the physical device says about its identity and its external handles. */
#include "layers/reference/core/identity.h"
#include "layers/reference/vulkan/modifiers.h"

/* One of the kernel's dma_bufs has no opaque fd, so an import is exported only as what it was. */
static VkExternalMemoryProperties memory_sharing(VkExternalMemoryHandleTypeFlagBits type)
{
    return (VkExternalMemoryProperties){
        .externalMemoryFeatures =
            VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT,
        .exportFromImportedHandleTypes = type,
        .compatibleHandleTypes = SHARED_MEMORY,
    };
}

static void set_identity(uint8_t *device_uuid, uint8_t *driver_uuid)
{
    reference_device_uuid(0, device_uuid);
    reference_driver_uuid(driver_uuid);
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties)
{
    layer_instance_of(physical)->next.GetPhysicalDeviceProperties2(physical, properties);

    VkPhysicalDeviceIDProperties *id =
        layer_find_struct(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
    if (id)
        set_identity(id->deviceUUID, id->driverUUID);
    VkPhysicalDeviceVulkan11Properties *core =
        layer_find_struct(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    if (core)
        set_identity(core->deviceUUID, core->driverUUID);
}

static void get_buffer_properties(VkPhysicalDevice physical,
                                  const VkPhysicalDeviceExternalBufferInfo *info,
                                  VkExternalBufferProperties *properties)
{
    if (info->handleType & SHARED_MEMORY)
        properties->externalMemoryProperties = memory_sharing(info->handleType);
    else
        layer_instance_of(physical)->next.GetPhysicalDeviceExternalBufferProperties(physical, info,
                                                                                    properties);
}

static VkResult get_image_properties(VkPhysicalDevice physical,
                                     const VkPhysicalDeviceImageFormatInfo2 *info,
                                     VkImageFormatProperties2 *properties)
{
    const VkPhysicalDeviceExternalImageFormatInfo *asked =
        layer_find_struct(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    VkResult result = ask_driver_about_image(physical, info, properties);

    VkExternalImageFormatProperties *answer =
        layer_find_struct(properties, VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES);
    if (result != VK_SUCCESS || !asked || !asked->handleType || !answer)
        return result;
    if (asked->handleType & SHARED_MEMORY)
        answer->externalMemoryProperties = memory_sharing(asked->handleType);
    return answer->externalMemoryProperties.externalMemoryFeatures ? VK_SUCCESS
                                                                   : VK_ERROR_FORMAT_NOT_SUPPORTED;
}

/* A payload that came from a sync fd is private, so it cannot be exported by reference. */
static VkFlags exportable_after_import(VkFlags imported, VkFlags supported, VkFlags sync_fd)
{
    return imported == sync_fd ? supported & sync_fd : supported;
}

static void get_semaphore_properties(VkPhysicalDevice physical,
                                     const VkPhysicalDeviceExternalSemaphoreInfo *info,
                                     VkExternalSemaphoreProperties *properties)
{
    (void)physical;
    const VkFlags sync_fd = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;
    const VkSemaphoreTypeCreateInfo *type =
        layer_find_struct(info, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    VkFlags types = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    if (!type || type->semaphoreType == VK_SEMAPHORE_TYPE_BINARY)
        types |= sync_fd;
    if (!(types & info->handleType))
        types = 0;

    properties->compatibleHandleTypes = types;
    properties->exportFromImportedHandleTypes =
        exportable_after_import(info->handleType, types, sync_fd);
    properties->externalSemaphoreFeatures = types ? VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT |
                                                        VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT
                                                  : 0;
}

static void get_fence_properties(VkPhysicalDevice physical,
                                 const VkPhysicalDeviceExternalFenceInfo *info,
                                 VkExternalFenceProperties *properties)
{
    (void)physical;
    const VkFlags sync_fd = VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT;
    VkFlags types = VK_EXTERNAL_FENCE_HANDLE_TYPE_OPAQUE_FD_BIT | sync_fd;
    if (!(types & info->handleType))
        types = 0;

    properties->compatibleHandleTypes = types;
    properties->exportFromImportedHandleTypes =
        exportable_after_import(info->handleType, types, sync_fd);
    properties->externalFenceFeatures =
        types ? VK_EXTERNAL_FENCE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_FENCE_FEATURE_IMPORTABLE_BIT
              : 0;
}

const struct layer_hook capability_hooks[] = {
    LAYER_HOOK(GetPhysicalDeviceProperties2, get_properties),
    LAYER_HOOK(GetPhysicalDeviceExternalBufferProperties, get_buffer_properties),
    LAYER_HOOK(GetPhysicalDeviceImageFormatProperties2, get_image_properties),
    LAYER_HOOK(GetPhysicalDeviceExternalSemaphoreProperties, get_semaphore_properties),
    LAYER_HOOK(GetPhysicalDeviceExternalFenceProperties, get_fence_properties),
    {0},
};
