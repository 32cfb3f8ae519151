#include "shared/vulkan/session.h"

#include <string.h>

#include "shared/vulkan/recording.h"
#include "shared/vulkan/shaders.h"

static struct vulkan_session sessions[CONTEXT_COUNT];

static struct vulkan_extensions load_extensions(VkDevice device)
{
#define LOAD(function) .function = (PFN_##function)vkGetDeviceProcAddr(device, #function)
    return (struct vulkan_extensions){
        LOAD(vkGetMemoryFdKHR),
        LOAD(vkGetMemoryFdPropertiesKHR),
        LOAD(vkGetImageDrmFormatModifierPropertiesEXT),
        LOAD(vkGetSemaphoreFdKHR),
        LOAD(vkImportSemaphoreFdKHR),
        LOAD(vkGetFenceFdKHR),
        LOAD(vkImportFenceFdKHR),
        LOAD(vkSignalSemaphoreKHR),
        LOAD(vkWaitSemaphoresKHR),
        LOAD(vkGetSemaphoreCounterValueKHR),
        LOAD(vkQueueSubmit2KHR),
        LOAD(vkCmdPipelineBarrier2KHR),
        LOAD(vkCmdBeginRenderingKHR),
        LOAD(vkCmdEndRenderingKHR),
    };
#undef LOAD
}

struct extension_list {
    const char *names[16 + 3 * HANDLE_TYPE_COUNT];
    uint32_t count;
};

static void enable_if_offered(struct extension_list *list, VkPhysicalDevice physical,
                              const char *name)
{
    if (!name)
        return;
    for (uint32_t i = 0; i < list->count; i++)
        if (strcmp(list->names[i], name) == 0)
            return;
    if (vulkan_has_extension(physical, name))
        list->names[list->count++] = name;
}

static struct extension_list choose_extensions(VkPhysicalDevice physical)
{
    struct extension_list list = {0};
    enable_if_offered(&list, physical, VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME);
    enable_if_offered(&list, physical, VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME);
    enable_if_offered(&list, physical, VK_KHR_IMAGE_FORMAT_LIST_EXTENSION_NAME);
    enable_if_offered(&list, physical, VK_EXT_IMAGE_DRM_FORMAT_MODIFIER_EXTENSION_NAME);
    enable_if_offered(&list, physical, VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME);
    if (vulkan_has_extension(physical, VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME)) {
        enable_if_offered(&list, physical, VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME);
        enable_if_offered(&list, physical, VK_KHR_DEPTH_STENCIL_RESOLVE_EXTENSION_NAME);
        enable_if_offered(&list, physical, VK_KHR_CREATE_RENDERPASS_2_EXTENSION_NAME);
    }
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++) {
        enable_if_offered(&list, physical, vulkan_handle_types[handle].memory_extension);
        enable_if_offered(&list, physical, vulkan_handle_types[handle].semaphore_extension);
        enable_if_offered(&list, physical, vulkan_handle_types[handle].fence_extension);
    }
    return list;
}

/* One queue of each family, so that no habit needs another device. */
static void choose_queues(struct vulkan_session *session, VkDeviceQueueCreateInfo *infos)
{
    static const float priority = 1;
    for (enum queue_family kind = 0; kind < FAMILY_COUNT; kind++) {
        const struct vulkan_family family = vulkan_find_family(session->physical, kind);
        session->queues[kind].family = family;
        if (!family.exists)
            continue;
        infos[session->family_count] =
            (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family.index,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
        session->family_indexes[session->family_count++] = family.index;
    }
    if (!session->queues[FAMILY_GRAPHICS].family.exists)
        skip_case("the Vulkan device has no compute queue");
}

/* Each of these extensions makes its one feature compulsory. */
static void chain_if_offered(VkDeviceCreateInfo *info, VkPhysicalDevice physical,
                             const char *extension, void *feature)
{
    if (!vulkan_has_extension(physical, extension))
        return;
    ((VkBaseInStructure *)feature)->pNext = info->pNext;
    info->pNext = feature;
}

void vulkan_create_device(struct vulkan_session *session, VkPhysicalDevice physical)
{
    const struct extension_list extensions = choose_extensions(physical);
    session->physical = physical;
    VkDeviceQueueCreateInfo queues[FAMILY_COUNT];
    choose_queues(session, queues);
    session->has_foreign_family =
        vulkan_has_extension(physical, VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME);
    session->has_format_features_2 =
        vulkan_has_extension(physical, VK_KHR_FORMAT_FEATURE_FLAGS_2_EXTENSION_NAME);
    vkGetPhysicalDeviceMemoryProperties(physical, &session->memory);
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(physical, &features);
    session->writes_any_format = features.shaderStorageImageWriteWithoutFormat;
    features = (VkPhysicalDeviceFeatures){.shaderStorageImageWriteWithoutFormat =
                                              session->writes_any_format};

    VkPhysicalDeviceTimelineSemaphoreFeatures timelines = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES,
        .timelineSemaphore = VK_TRUE};
    VkPhysicalDeviceSynchronization2Features second_forms = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES, .synchronization2 = VK_TRUE};
    VkPhysicalDeviceDynamicRenderingFeatures rendering = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, .dynamicRendering = VK_TRUE};
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = session->family_count,
        .pQueueCreateInfos = queues,
        .enabledExtensionCount = extensions.count,
        .ppEnabledExtensionNames = extensions.names,
        .pEnabledFeatures = &features,
    };
    chain_if_offered(&info, physical, VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME, &timelines);
    chain_if_offered(&info, physical, VK_KHR_SYNCHRONIZATION_2_EXTENSION_NAME, &second_forms);
    chain_if_offered(&info, physical, VK_KHR_DYNAMIC_RENDERING_EXTENSION_NAME, &rendering);
    VK_OK(vkCreateDevice(physical, &info, NULL, &session->device));
    for (struct vulkan_queue *queue = session->queues; queue < session->queues + FAMILY_COUNT;
         queue++)
        if (queue->family.exists)
            vkGetDeviceQueue(session->device, queue->family.index, 0, &queue->handle);
    session->khr = load_extensions(session->device);
}

bool vulkan_session_is_open(const struct step *step)
{
    return sessions[step->context].open;
}

struct vulkan_session *vulkan_session(const struct step *step)
{
    struct vulkan_session *session = &sessions[step->context];
    if (vulkan_session_is_open(step))
        return session;

    uint32_t count;
    VkPhysicalDevice *devices = vulkan_devices(&count);
    if (this_worker.device_index >= count)
        fail_case("no longer finds Vulkan device %u", this_worker.device_index);
    vulkan_create_device(session, devices[this_worker.device_index]);
    vulkan_create_pools(session);
    vulkan_create_shader_layout(session);
    session->open = true;
    return session;
}

/* Most scripts need these shaders, and a first use in a race would only lengthen it. */
void vulkan_open(const struct step *step)
{
    vulkan_compute_pipeline(vulkan_session(step), "interop/buffer.comp FILL");
    vulkan_compute_pipeline(vulkan_session(step), "interop/buffer.comp GATHER");
}

struct answer vulkan_identify(const struct step *step)
{
    VkPhysicalDevice device = vulkan_session(step)->physical;
    const VkPhysicalDeviceIDProperties uuids = vulkan_identity(device);
    struct device_identity identity = {
        .has_pci = vulkan_has_extension(device, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)};
    memcpy(identity.device_uuid, uuids.deviceUUID, UUID_SIZE);
    memcpy(identity.driver_uuid, uuids.driverUUID, UUID_SIZE);
    if (identity.has_pci) {
        VkPhysicalDevicePCIBusInfoPropertiesEXT pci = {
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
        VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &pci};
        vkGetPhysicalDeviceProperties2(device, &all);
        identity.pci =
            (struct pci_address){pci.pciDomain, pci.pciBus, pci.pciDevice, pci.pciFunction};
    }
    return (struct answer){ANSWER_IDENTITY, .identity = identity};
}
