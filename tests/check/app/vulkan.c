#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#include "app.h"
#include "frame_shader.h"
#include "idle_shader.h"

#define OK(call) REQUIRE((call) == VK_SUCCESS)
#define EXTENSION(name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define OPAQUE VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
#define COMPUTE VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT
#define TRANSFER VK_PIPELINE_STAGE_2_TRANSFER_BIT
#define EVERYTHING VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT

static VkInstance instance;
static VkDevice device;
static VkQueue queue;
static VkBuffer buffer;
static VkImage image;
static VkDeviceMemory memory;
static VkSemaphore ready, back;
static VkFence done;
static VkDescriptorSetLayout set_layout;
static VkDescriptorPool set_pool;
static VkDescriptorSet set;
static VkPipelineLayout layout;
static VkPipeline writer, idler;
static VkCommandPool command_pool;
static VkCommandBuffer work, late, secondary;

/* It prefers a GPU. */
static VkPhysicalDevice open_device(struct offer *offer)
{
    const VkApplicationInfo application = {TYPE(APPLICATION_INFO),
                                           .apiVersion = VK_API_VERSION_1_3};
    OK(vkCreateInstance(
        &(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &application,
                                .enabledExtensionCount = 1,
                                .ppEnabledExtensionNames =
                                    &(const char *){VK_EXT_DEBUG_UTILS_EXTENSION_NAME}},
        NULL, &instance));
    VkPhysicalDevice all[8], physical = NULL;
    uint32_t count = 8;
    REQUIRE(vkEnumeratePhysicalDevices(instance, &count, all) >= VK_SUCCESS && count > 0);
    while (count-- > 0) {
        VkPhysicalDeviceIDProperties ids = {TYPE(PHYSICAL_DEVICE_ID_PROPERTIES)};
        VkPhysicalDeviceProperties2 properties = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), &ids};
        vkGetPhysicalDeviceProperties2(all[count], &properties);
        if (!physical || properties.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) {
            physical = all[count];
            memcpy(offer->uuid, ids.deviceUUID, VK_UUID_SIZE);
        }
    }
    const char *extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
    const VkPhysicalDeviceVulkan13Features features = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
                                                       .synchronization2 = VK_TRUE};
    const VkDeviceQueueCreateInfo queues = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                            .pQueuePriorities = &(float){1}};
    OK(vkCreateDevice(physical,
                      &(VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO), &features,
                                            .queueCreateInfoCount = 1, .pQueueCreateInfos = &queues,
                                            .enabledExtensionCount = 2,
                                            .ppEnabledExtensionNames = extensions},
                      NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
    return physical;
}

static int export_memory(void)
{
    int fd;
    OK(EXTENSION(vkGetMemoryFdKHR)(device,
                                   &(VkMemoryGetFdInfoKHR){TYPE(MEMORY_GET_FD_INFO_KHR),
                                                           .memory = memory, .handleType = OPAQUE},
                                   &fd));
    return fd;
}

static void bind_image(void)
{
    const VkExternalMemoryImageCreateInfo external = {TYPE(EXTERNAL_MEMORY_IMAGE_CREATE_INFO),
                                                      .handleTypes = OPAQUE};
    OK(vkCreateImage(device,
                     &(VkImageCreateInfo){TYPE(IMAGE_CREATE_INFO),
                                          &external,
                                          0,
                                          VK_IMAGE_TYPE_2D,
                                          VK_FORMAT_R8G8B8A8_UNORM,
                                          {SIDE, SIDE, 1},
                                          1,
                                          1,
                                          VK_SAMPLE_COUNT_1_BIT,
                                          VK_IMAGE_TILING_LINEAR,
                                          VK_IMAGE_USAGE_TRANSFER_DST_BIT},
                     NULL, &image));
    OK(vkBindImageMemory(device, image, memory, 0));
}

static void import_again(VkMemoryAllocateInfo info)
{
    const VkMemoryDedicatedAllocateInfo dedicated = {TYPE(MEMORY_DEDICATED_ALLOCATE_INFO),
                                                     .buffer = buffer};
    const VkImportMemoryFdInfoKHR import = {TYPE(IMPORT_MEMORY_FD_INFO_KHR),
                                            is("dedicated_import") ? &dedicated : NULL, OPAQUE,
                                            export_memory()};
    info.pNext = &import;
    info.allocationSize /= is("smaller_size") ? 2 : 1;
    VkDeviceMemory again;
    OK(vkAllocateMemory(device, &info, NULL, &again));
    vkFreeMemory(device, again, NULL);
}

static uint64_t create_buffer(VkPhysicalDevice physical)
{
    const VkExternalMemoryBufferCreateInfo external = {TYPE(EXTERNAL_MEMORY_BUFFER_CREATE_INFO),
                                                       .handleTypes = OPAQUE};
    OK(vkCreateBuffer(device,
                      &(VkBufferCreateInfo){TYPE(BUFFER_CREATE_INFO), &external,
                                            .size = WORDS * sizeof(uint32_t),
                                            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
                      NULL, &buffer));
    OK(EXTENSION(vkSetDebugUtilsObjectNameEXT)(
        device, &(VkDebugUtilsObjectNameInfoEXT){TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), NULL,
                                                 VK_OBJECT_TYPE_BUFFER, (uint64_t)buffer,
                                                 "the \"frame\"\n\xff"}));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties types;
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &types);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           !(types.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT))
        type++;
    const VkExportMemoryAllocateInfo export = {TYPE(EXPORT_MEMORY_ALLOCATE_INFO),
                                               .handleTypes = OPAQUE};
    const VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), &export, needs.size, type};
    OK(vkAllocateMemory(device, &info, NULL, &memory));
    if (is("dedicated_import") || is("smaller_size"))
        import_again(info);
    OK(vkBindBufferMemory(device, buffer, memory, 0));
    if (is("narrower_image"))
        bind_image();
    return needs.size;
}

static int create_semaphore(VkSemaphore *semaphore, bool timeline)
{
    const VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO),
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkExportSemaphoreCreateInfo export = {TYPE(EXPORT_SEMAPHORE_CREATE_INFO),
                                                timeline ? &type : NULL,
                                                VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
    OK(vkCreateSemaphore(device, &(VkSemaphoreCreateInfo){TYPE(SEMAPHORE_CREATE_INFO), &export},
                         NULL, semaphore));
    int fd;
    OK(EXTENSION(vkGetSemaphoreFdKHR)(
        device,
        &(VkSemaphoreGetFdInfoKHR){TYPE(SEMAPHORE_GET_FD_INFO_KHR), NULL, *semaphore,
                                   VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT},
        &fd));
    return fd;
}

static VkPipeline create_pipeline(const uint32_t *code, size_t size)
{
    VkShaderModule module;
    VkPipeline pipeline;
    OK(vkCreateShaderModule(device,
                            &(VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO),
                                                        .codeSize = size, .pCode = code},
                            NULL, &module));
    const VkPipelineShaderStageCreateInfo stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                   .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                   .module = module, .pName = "main"};
    OK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1,
                                &(VkComputePipelineCreateInfo){TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                                               .stage = stage, .layout = layout},
                                NULL, &pipeline));
    vkDestroyShaderModule(device, module, NULL);
    return pipeline;
}

static void fill_set(VkDescriptorType type)
{
    const VkDescriptorBufferInfo whole = {buffer, 0, VK_WHOLE_SIZE};
    if (!is("no_barriers_indirectly")) {
        vkUpdateDescriptorSets(device, 1,
                               &(VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set,
                                                       .descriptorCount = 1, .descriptorType = type,
                                                       .pBufferInfo = &whole},
                               0, NULL);
        return;
    }
    const VkDescriptorUpdateTemplateEntry entry = {0, 0, 1, type, 0, sizeof whole};
    VkDescriptorUpdateTemplate template;
    OK(vkCreateDescriptorUpdateTemplate(
        device,
        &(VkDescriptorUpdateTemplateCreateInfo){
            TYPE(DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO), .descriptorUpdateEntryCount = 1,
            .pDescriptorUpdateEntries = &entry, .descriptorSetLayout = set_layout},
        NULL, &template));
    vkUpdateDescriptorSetWithTemplate(device, set, template, &whole);
    vkDestroyDescriptorUpdateTemplate(device, template, NULL);
}

static void create_pipelines(void)
{
    const VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC, 1,
                                                  VK_SHADER_STAGE_COMPUTE_BIT};
    OK(vkCreateDescriptorSetLayout(
        device,
        &(VkDescriptorSetLayoutCreateInfo){TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                           .bindingCount = 1, .pBindings = &binding},
        NULL, &set_layout));
    OK(vkCreateDescriptorPool(device,
                              &(VkDescriptorPoolCreateInfo){
                                  TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                  .poolSizeCount = 1,
                                  .pPoolSizes = &(VkDescriptorPoolSize){binding.descriptorType, 1}},
                              NULL, &set_pool));
    OK(vkAllocateDescriptorSets(device,
                                &(VkDescriptorSetAllocateInfo){TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                                               NULL, set_pool, 1, &set_layout},
                                &set));
    fill_set(binding.descriptorType);
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(uint32_t)};
    OK(vkCreatePipelineLayout(device,
                              &(VkPipelineLayoutCreateInfo){TYPE(PIPELINE_LAYOUT_CREATE_INFO), NULL,
                                                            0, 1, &set_layout, 1, &constants},
                              NULL, &layout));
    writer = create_pipeline(frame_shader, sizeof frame_shader);
    idler = create_pipeline(idle_shader, sizeof idle_shader);
}

static VkCommandBuffer allocate_commands(VkCommandBufferLevel level)
{
    VkCommandBuffer commands;
    OK(vkAllocateCommandBuffers(device,
                                &(VkCommandBufferAllocateInfo){TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                                               NULL, command_pool, level, 1},
                                &commands));
    return commands;
}

struct offer vulkan_start(void)
{
    struct offer offer = {0};
    offer.size = create_buffer(open_device(&offer));
    offer.fds[FD_MEMORY] = export_memory();
    offer.fds[FD_READY] = create_semaphore(&ready, is("timeline_as_binary"));
    offer.fds[FD_BACK] = create_semaphore(&back, false);
    create_pipelines();
    OK(vkCreateFence(device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &done));
    OK(vkCreateCommandPool(
        device,
        &(VkCommandPoolCreateInfo){TYPE(COMMAND_POOL_CREATE_INFO),
                                   .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT},
        NULL, &command_pool));
    work = allocate_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    late = allocate_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    secondary = allocate_commands(VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    return offer;
}

static void begin(VkCommandBuffer commands)
{
    OK(vkBeginCommandBuffer(
        commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO),
                                              .pInheritanceInfo = &(VkCommandBufferInheritanceInfo){
                                                  TYPE(COMMAND_BUFFER_INHERITANCE_INFO)}}));
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags2 source,
                    VkPipelineStageFlags2 destination, uint32_t from, uint32_t to)
{
    const VkBufferMemoryBarrier2 one = {TYPE(BUFFER_MEMORY_BARRIER_2),
                                        NULL,
                                        source,
                                        source ? VK_ACCESS_2_MEMORY_WRITE_BIT : 0,
                                        destination,
                                        destination ? VK_ACCESS_2_MEMORY_WRITE_BIT : 0,
                                        from,
                                        to,
                                        buffer,
                                        0,
                                        VK_WHOLE_SIZE};
    if (!is("no_barriers") && !is("no_barriers_indirectly"))
        vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){TYPE(DEPENDENCY_INFO),
                                                            .bufferMemoryBarrierCount = 1,
                                                            .pBufferMemoryBarriers = &one});
}

static void dispatch(VkCommandBuffer commands, VkPipeline pipeline, uint32_t frame)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 1,
                            &(uint32_t){0});
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof frame, &frame);
    vkCmdDispatch(commands, WORDS / 64, 1, 1);
}

static void record_frame(unsigned frame)
{
    begin(work);
    begin(late);
    if (frame > 1 && !is("no_vulkan_acquire"))
        barrier(work, is("chain") ? TRANSFER : 0,
                is("chain") || is("narrow_acquire") ? TRANSFER : COMPUTE, VK_QUEUE_FAMILY_EXTERNAL,
                0);
    if (is("chain"))
        barrier(work, TRANSFER, COMPUTE, 0, 0);
    if (is("no_barriers_indirectly")) {
        begin(secondary);
        dispatch(secondary, writer, frame);
        OK(vkEndCommandBuffer(secondary));
        vkCmdExecuteCommands(work, 1, &secondary);
    } else {
        dispatch(work, writer, frame);
    }
    if (is("chain"))
        barrier(work, COMPUTE, TRANSFER, 0, 0);
    barrier(is("early_signal") ? late : work,
            is("chain") || is("narrow_release") ? TRANSFER : COMPUTE, 0, 0,
            VK_QUEUE_FAMILY_EXTERNAL);
    if (is("bound_but_unused"))
        dispatch(work, idler, frame);
    OK(vkEndCommandBuffer(work));
    OK(vkEndCommandBuffer(late));
}

void vulkan_submit_frame(unsigned frame)
{
    record_frame(frame);
    const VkSemaphoreSubmitInfo wait = {TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = back,
                                        .stageMask = is("chain") || is("narrow_wait") ? TRANSFER
                                                     : is("narrow_acquire")           ? EVERYTHING
                                                                                      : COMPUTE};
    const VkSemaphoreSubmitInfo signal = {TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = ready,
                                          .stageMask = is("narrow_signal") ? TRANSFER : EVERYTHING};
    const VkCommandBufferSubmitInfo first = {TYPE(COMMAND_BUFFER_SUBMIT_INFO),
                                             .commandBuffer = work};
    const VkCommandBufferSubmitInfo second = {TYPE(COMMAND_BUFFER_SUBMIT_INFO),
                                              .commandBuffer = late};
    bool waits = uses_semaphores() && frame > 1 && !is("no_return");
    bool signals =
        uses_semaphores() && !((is("no_signal") || is("no_signal_polled")) && frame == 2);
    const VkSubmitInfo2 batches[] = {
        {TYPE(SUBMIT_INFO_2), NULL, 0, waits, &wait, 1, &first, signals, &signal},
        {TYPE(SUBMIT_INFO_2), .commandBufferInfoCount = 1, .pCommandBufferInfos = &second},
    };
    OK(vkResetFences(device, 1, &done));
    OK(vkQueueSubmit2(queue, 2, batches, done));
}

void vulkan_wait_for_frame(void)
{
    while (is("polling") && vkGetFenceStatus(device, done) == VK_NOT_READY)
        usleep(100);
    if (!is("polling"))
        OK(vkWaitForFences(device, 1, &done, VK_TRUE, UINT64_MAX));
}

void vulkan_stop(void)
{
    vkDestroyCommandPool(device, command_pool, NULL);
    vkDestroyPipeline(device, writer, NULL);
    vkDestroyPipeline(device, idler, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyDescriptorPool(device, set_pool, NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
    vkDestroyFence(device, done, NULL);
    vkDestroySemaphore(device, ready, NULL);
    vkDestroySemaphore(device, back, NULL);
    vkDestroyBuffer(device, buffer, NULL);
    vkDestroyImage(device, image, NULL);
    vkFreeMemory(device, memory, NULL);
    vkDestroyDevice(device, NULL);
    /* The instance stays: once lavapipe is unloaded, what its globals point to looks leaked. */
}
