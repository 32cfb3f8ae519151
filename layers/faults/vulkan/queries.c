/* Faults in what a physical device says about itself. */
#include <string.h>

#include "layers/faults/vulkan/faults.h"

bool hides_extension(const char *name)
{
    return (strcmp(name, VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME) == 0 ||
            strcmp(name, VK_KHR_EXTERNAL_FENCE_FD_EXTENSION_NAME) == 0) &&
           INJECT(vk_legal_no_semaphores);
}

bool withholds_memory_type(VkExternalMemoryHandleTypeFlags types)
{
    return types & OPAQUE_MEMORY && INJECT(vk_legal_dma_buf_only);
}

bool withholds_image_type(VkExternalMemoryHandleTypeFlags types, VkImageTiling tiling)
{
    return withholds_memory_type(types) ||
           (types & DMA_BUF && tiling != VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT &&
            INJECT(vk_legal_modifiers_only));
}

/* Semaphores and fences have the same bit for opaque_fd. */
bool withholds_sync_type(VkFlags types)
{
    return types & VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT && INJECT(vk_legal_sync_fd_only);
}

static void vary_uuids(uint8_t *device, uint8_t *driver)
{
    if (INJECT(vk_uuid_differs_by_process))
        personalize_uuid(device);
    if (INJECT(vk_driver_uuid_differs_by_process))
        personalize_uuid(driver);
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties2 *properties)
{
    layer_instance_of(physical)->next.GetPhysicalDeviceProperties2(physical, properties);
    VkPhysicalDeviceIDProperties *id =
        layer_find_struct(properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
    if (id)
        vary_uuids(id->deviceUUID, id->driverUUID);
    VkPhysicalDeviceVulkan11Properties *core = layer_find_struct(
        properties->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
    if (core)
        vary_uuids(core->deviceUUID, core->driverUUID);
}

static void get_buffer_support(VkPhysicalDevice physical,
                               const VkPhysicalDeviceExternalBufferInfo *info,
                               VkExternalBufferProperties *support)
{
    layer_instance_of(physical)->next.GetPhysicalDeviceExternalBufferProperties(physical, info,
                                                                                support);
    VkExternalMemoryProperties *memory = &support->externalMemoryProperties;
    if (withholds_memory_type(info->handleType))
        *memory = (VkExternalMemoryProperties){.compatibleHandleTypes = info->handleType};
    else if (withholds_memory_type(memory->compatibleHandleTypes))
        memory->compatibleHandleTypes &= ~OPAQUE_MEMORY;
    if (memory->externalMemoryFeatures && INJECT(vk_compatible_types_empty))
        memory->compatibleHandleTypes = 0;
    if (memory->externalMemoryFeatures && INJECT(vk_legal_dedicated_only))
        memory->externalMemoryFeatures |= VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT;
}

static VkResult get_image_support(VkPhysicalDevice physical,
                                  const VkPhysicalDeviceImageFormatInfo2 *info,
                                  VkImageFormatProperties2 *support)
{
    PFN_vkGetPhysicalDeviceImageFormatProperties2 ask =
        layer_instance_of(physical)->next.GetPhysicalDeviceImageFormatProperties2;
    const VkPhysicalDeviceExternalImageFormatInfo *external = layer_find_struct(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
    if (external && withholds_image_type(external->handleType, info->tiling))
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    VkResult result = ask(physical, info, support);
    if (result != VK_ERROR_FORMAT_NOT_SUPPORTED || !external ||
        !SELECTED(vk_image_query_accepts_any_handle))
        return result;
    VkPhysicalDeviceImageFormatInfo2 unshared = *info;
    unshared.pNext = NULL;
    return ask(physical, &unshared, support) == VK_SUCCESS && mark_reached() ? VK_SUCCESS : result;
}

static void get_format_support(VkPhysicalDevice physical, VkFormat format,
                               VkFormatProperties2 *support)
{
    layer_instance_of(physical)->next.GetPhysicalDeviceFormatProperties2(physical, format, support);
    VkFormatProperties3 *features =
        layer_find_struct(support->pNext, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3);
    if (features && format == VK_FORMAT_B8G8R8A8_UNORM && INJECT(vk_legal_bgra_needs_format)) {
        features->linearTilingFeatures &= ~VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
        features->optimalTilingFeatures &= ~VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT;
    }
}

/* Semaphores and fences report their features in the same bits. */
static void withhold_features(VkFlags type, VkFlags *features, VkFlags *export_from_imported)
{
    if (*features && withholds_sync_type(type))
        *features = *export_from_imported = 0;
    if (*features && (INJECT(vk_legal_imports_only) || INJECT(vk_legal_no_semaphores))) {
        *features &=
            SELECTED(vk_legal_imports_only) ? VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT : 0;
        *export_from_imported = 0;
    }
}

static void get_semaphore_support(VkPhysicalDevice physical,
                                  const VkPhysicalDeviceExternalSemaphoreInfo *asked,
                                  VkExternalSemaphoreProperties *support)
{
    VkPhysicalDeviceExternalSemaphoreInfo info = *asked;
    const VkSemaphoreTypeCreateInfo *type =
        layer_find_struct(info.pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    bool as_binary = SELECTED(vk_timeline_claims_sync_fd) && type &&
                     type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE &&
                     info.handleType == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;
    if (as_binary)
        info.pNext = NULL;
    layer_instance_of(physical)->next.GetPhysicalDeviceExternalSemaphoreProperties(physical, &info,
                                                                                   support);
    if (as_binary && support->externalSemaphoreFeatures)
        mark_reached();
    withhold_features(info.handleType, &support->externalSemaphoreFeatures,
                      &support->exportFromImportedHandleTypes);
}

static void get_fence_support(VkPhysicalDevice physical,
                              const VkPhysicalDeviceExternalFenceInfo *info,
                              VkExternalFenceProperties *support)
{
    layer_instance_of(physical)->next.GetPhysicalDeviceExternalFenceProperties(physical, info,
                                                                               support);
    withhold_features(info->handleType, &support->externalFenceFeatures,
                      &support->exportFromImportedHandleTypes);
}

const struct layer_hook query_hooks[] = {
    LAYER_HOOK(GetPhysicalDeviceProperties2, get_properties),
    LAYER_HOOK(GetPhysicalDeviceFormatProperties2, get_format_support),
    LAYER_HOOK(GetPhysicalDeviceImageFormatProperties2, get_image_support),
    LAYER_HOOK(GetPhysicalDeviceExternalBufferProperties, get_buffer_support),
    LAYER_HOOK(GetPhysicalDeviceExternalSemaphoreProperties, get_semaphore_support),
    LAYER_HOOK(GetPhysicalDeviceExternalFenceProperties, get_fence_support),
    {0},
};
