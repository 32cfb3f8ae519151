#include "shared/probe.h"

#include <string.h>

#include "shared/text.h"
#include "shared/vulkan/image.h"

static void add_directions(json_t *list, enum object_kind object, enum handle_type handle,
                           bool exports, bool imports)
{
    add_capability(list, exports, object, handle, "export");
    add_capability(list, imports, object, handle, "import");
}

/* Whether any plain image can be shared. Each case asks again about its own format. */
static VkExternalMemoryFeatureFlags image_features(VkPhysicalDevice device, enum handle_type handle)
{
    struct memory_spec spec = {.handle = handle,
                               .image = {IMAGE_2D, {4, 8, CHANNEL_UNORM}, 1, 1, 1}};
    VkExternalMemoryFeatureFlags features =
        vulkan_image_sharing(device, &spec).externalMemoryFeatures;
    spec.image.linear = true;
    features |= vulkan_image_sharing(device, &spec).externalMemoryFeatures;
    spec.image.modifier = (struct modifier_spec){ANY_MODIFIER, MODIFIER_BY_LIST};
    return features | vulkan_image_sharing(device, &spec).externalMemoryFeatures;
}

static void add_memory_capabilities(json_t *list, VkPhysicalDevice device, enum handle_type handle)
{
    const VkExternalMemoryFeatureFlags features[] = {
        [OBJECT_BUFFER] =
            vulkan_buffer_sharing(device, handle, USAGE_STORAGE).externalMemoryFeatures,
        [OBJECT_IMAGE] = image_features(device, handle),
    };
    for (enum object_kind object = 0; object < COUNT_OF(features); object++)
        add_directions(list, object, handle,
                       features[object] & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT,
                       features[object] & VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT);
}

static void add_semaphore_capabilities(json_t *list, VkPhysicalDevice device,
                                       enum object_kind object, enum handle_type handle)
{
    const VkSemaphoreTypeCreateInfo timeline = {.sType =
                                                    VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                                .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkPhysicalDeviceExternalSemaphoreInfo info = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO,
        .pNext = object == OBJECT_TIMELINE ? &timeline : NULL,
        .handleType = vulkan_semaphore_handle(handle),
    };
    VkExternalSemaphoreProperties properties = {VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vkGetPhysicalDeviceExternalSemaphoreProperties(device, &info, &properties);
    VkExternalSemaphoreFeatureFlags features = properties.externalSemaphoreFeatures;
    add_directions(list, object, handle, features & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT,
                   features & VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT);
    add_capability(list,
                   handle_is_copy(handle) &&
                       features & VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT &&
                       properties.exportFromImportedHandleTypes & info.handleType,
                   object, handle, "reexport");
}

static void add_fence_capabilities(json_t *list, VkPhysicalDevice device, enum handle_type handle)
{
    const VkPhysicalDeviceExternalFenceInfo info = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_FENCE_INFO,
        .handleType = vulkan_fence_handle(handle),
    };
    VkExternalFenceProperties properties = {VK_STRUCTURE_TYPE_EXTERNAL_FENCE_PROPERTIES};
    vkGetPhysicalDeviceExternalFenceProperties(device, &info, &properties);
    VkExternalFenceFeatureFlags features = properties.externalFenceFeatures;
    add_directions(list, OBJECT_FENCE, handle, features & VK_EXTERNAL_FENCE_FEATURE_EXPORTABLE_BIT,
                   features & VK_EXTERNAL_FENCE_FEATURE_IMPORTABLE_BIT);
}

/* A handle type names no extension for the objects that it does not carry. */
static bool offers(VkPhysicalDevice device, const char *extension)
{
    return extension && vulkan_has_extension(device, extension);
}

static void add_habit_capabilities(json_t *list, VkPhysicalDevice device)
{
    for (enum queue_family kind = 0; kind < FAMILY_COUNT; kind++) {
        const struct vulkan_family family = vulkan_find_family(device, kind);
        if (kind == FAMILY_GRAPHICS ? family.draws : family.exists)
            json_array_append_new(list, json_sprintf("family.%s", family_names[kind]));
    }
    if (vulkan_has_extension(device, VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME))
        json_array_append_new(list, json_string("synchronization2"));
    if (vulkan_has_extension(device, VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME))
        json_array_append_new(list, json_string("dynamic_rendering"));
}

static json_t *capabilities(VkPhysicalDevice device)
{
    json_t *list = json_array();
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++)
        if (offers(device, vulkan_handle_types[handle].memory_extension))
            add_memory_capabilities(list, device, handle);

    bool timelines = vulkan_has_extension(device, VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME);
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++) {
        bool semaphores = offers(device, vulkan_handle_types[handle].semaphore_extension);
        if (semaphores)
            add_semaphore_capabilities(list, device, OBJECT_SEMAPHORE, handle);
        if (semaphores && timelines)
            add_semaphore_capabilities(list, device, OBJECT_TIMELINE, handle);
        if (offers(device, vulkan_handle_types[handle].fence_extension))
            add_fence_capabilities(list, device, handle);
    }
    add_habit_capabilities(list, device);
    return list;
}

static json_t *sharing_extensions(VkPhysicalDevice device)
{
    json_t *revisions = json_object();
    uint32_t count;
    const VkExtensionProperties *extensions = vulkan_extensions(device, &count);
    for (const VkExtensionProperties *each = extensions; each < extensions + count; each++)
        if (strstr(each->extensionName, "external") || strstr(each->extensionName, "timeline") ||
            strstr(each->extensionName, "modifier"))
            json_object_set_new(revisions, each->extensionName,
                                json_sprintf("%u", each->specVersion));
    return revisions;
}

static bool validation_installed(void)
{
    uint32_t count;
    VK_OK(vkEnumerateInstanceLayerProperties(&count, NULL));
    VkLayerProperties *layers = case_alloc(count * sizeof *layers);
    VK_OK(vkEnumerateInstanceLayerProperties(&count, layers));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(layers[i].layerName, VALIDATION_LAYER) == 0)
            return true;
    return false;
}

static const char *type_name(VkPhysicalDeviceType type)
{
    if (type == VK_PHYSICAL_DEVICE_TYPE_OTHER)
        return "other";
    return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? "cpu" : "gpu";
}

/* Some drivers leave driverInfo empty. Most of them pack their number as Vulkan 1.0 did. */
static json_t *driver_version(const char *info, uint32_t number)
{
    return *info ? json_text(info)
                 : json_sprintf("%u.%u.%u", number >> 22, VK_API_VERSION_MINOR(number),
                                VK_API_VERSION_PATCH(number));
}

static json_t *describe(VkPhysicalDevice device, uint32_t index)
{
    VkPhysicalDeviceDriverProperties driver = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    if (vulkan_has_extension(device, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
        all.pNext = &driver;
    vkGetPhysicalDeviceProperties2(device, &all);
    VkPhysicalDeviceIDProperties identity = vulkan_identity(device);
    uint32_t version = all.properties.apiVersion;
    /* clang-format off */
    return json_pack("{ss si so so so so ss so so sb sb sb so so}",
        "api", api_names[API_VULKAN],
        "index", index,
        "name", json_text(all.properties.deviceName),
        "platform", json_text(driver.driverName),
        "driver", driver_version(driver.driverInfo, all.properties.driverVersion),
        "version", json_sprintf("Vulkan %u.%u.%u", VK_API_VERSION_MAJOR(version),
                                VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version)),
        "type", type_name(all.properties.deviceType),
        "device_uuid", json_hex(identity.deviceUUID, VK_UUID_SIZE),
        "driver_uuid", json_hex(identity.driverUUID, VK_UUID_SIZE),
        "emulated", vulkan_has_extension(device, "VK_HANDOFF_reference"),
        "faults", vulkan_has_extension(device, "VK_HANDOFF_faults"),
        "validation", validation_installed(),
        "extensions", sharing_extensions(device),
        "capabilities", capabilities(device));
    /* clang-format on */
}

void vulkan_describe_devices(json_t *devices)
{
    uint32_t count;
    VkPhysicalDevice *found = vulkan_devices(&count);
    for (uint32_t index = 0; index < count; index++)
        json_array_append_new(devices, describe(found[index], index));
}
