#include "shared/vulkan/session.h"

#include <string.h>

#include "shared/embedded.h"
#include "shared/vulkan/recording.h"

static struct vulkan_session sessions[CONTEXT_COUNT];

static uint32_t compute_family(VkPhysicalDevice physical)
{
    uint32_t count;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, NULL);
    VkQueueFamilyProperties *families = case_alloc(count * sizeof *families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t family = 0; family < count; family++)
        if (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return family;
    skip_case("the Vulkan device has no compute queue");
}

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
    };
#undef LOAD
}

struct extension_list {
    const char *names[4 + 3 * HANDLE_TYPE_COUNT];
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
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++) {
        enable_if_offered(&list, physical, vulkan_handle_types[handle].memory_extension);
        enable_if_offered(&list, physical, vulkan_handle_types[handle].semaphore_extension);
        enable_if_offered(&list, physical, vulkan_handle_types[handle].fence_extension);
    }
    return list;
}

void vulkan_create_device(struct vulkan_session *session, VkPhysicalDevice physical)
{
    const struct extension_list extensions = choose_extensions(physical);
    session->physical = physical;
    session->family = compute_family(physical);
    session->has_foreign_family =
        vulkan_has_extension(physical, VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME);
    vkGetPhysicalDeviceMemoryProperties(physical, &session->memory);
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(physical, &features);
    session->writes_any_format = features.shaderStorageImageWriteWithoutFormat;
    features = (VkPhysicalDeviceFeatures){.shaderStorageImageWriteWithoutFormat =
                                              session->writes_any_format};

    const VkPhysicalDeviceTimelineSemaphoreFeatures timelines = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES,
        .timelineSemaphore = VK_TRUE,
    };
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = session->family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    bool has_timelines = vulkan_has_extension(physical, VK_KHR_TIMELINE_SEMAPHORE_EXTENSION_NAME);
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = has_timelines ? &timelines : NULL,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extensions.count,
        .ppEnabledExtensionNames = extensions.names,
        .pEnabledFeatures = &features,
    };
    VK_OK(vkCreateDevice(physical, &info, NULL, &session->device));
    vkGetDeviceQueue(session->device, session->family, 0, &session->queue);
    session->khr = load_extensions(session->device);
}

VkDescriptorSetLayout vulkan_create_set_layout(struct vulkan_session *session,
                                               const VkDescriptorSetLayoutBinding *bindings,
                                               uint32_t count)
{
    const VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = count,
        .pBindings = bindings,
    };
    VkDescriptorSetLayout layout;
    VK_OK(vkCreateDescriptorSetLayout(session->device, &info, NULL, &layout));
    return layout;
}

VkPipelineLayout vulkan_create_layout(struct vulkan_session *session, VkDescriptorSetLayout set)
{
    const VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &set,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_COMPUTE_BIT, 0, 128},
    };
    VkPipelineLayout layout;
    VK_OK(vkCreatePipelineLayout(session->device, &info, NULL, &layout));
    return layout;
}

VkPipeline vulkan_create_pipeline(struct vulkan_session *session, const char *shader,
                                  VkPipelineLayout layout)
{
    const struct embedded_file *code = embedded_file(shader);
    const VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                             .codeSize = code->size,
                                             .pCode = (const uint32_t *)code->bytes};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = layout,
    };
    VkPipeline pipeline;
    VK_OK(vkCreateShaderModule(session->device, &module, NULL, &info.stage.module));
    VK_OK(vkCreateComputePipelines(session->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyShaderModule(session->device, info.stage.module, NULL);
    return pipeline;
}

static void create_buffer_pipelines(struct vulkan_session *session)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT},
    };
    session->buffer_set_layout = vulkan_create_set_layout(session, bindings, COUNT_OF(bindings));
    session->buffer_layout = vulkan_create_layout(session, session->buffer_set_layout);
    session->spin_pipeline =
        vulkan_create_pipeline(session, "interop/spin.comp", session->buffer_layout);
    session->buffer_pipeline =
        vulkan_create_pipeline(session, "interop/buffer.comp", session->buffer_layout);
}

bool vulkan_session_is_open(const struct step *step)
{
    return sessions[step->context].buffer_pipeline != VK_NULL_HANDLE;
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
    create_buffer_pipelines(session);
    return session;
}

void vulkan_open(const struct step *step)
{
    vulkan_session(step);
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
