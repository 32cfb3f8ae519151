#include "tests/reference_vulkan/fixture.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define OPAQUE_MEMORY VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT

static const VkFlags semaphore_bits[] = {
    [OPAQUE_FD] = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
    [SYNC_FD] = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT,
};
static const VkFlags fence_bits[] = {
    [OPAQUE_FD] = VK_EXTERNAL_FENCE_HANDLE_TYPE_OPAQUE_FD_BIT,
    [SYNC_FD] = VK_EXTERNAL_FENCE_HANDLE_TYPE_SYNC_FD_BIT,
};

struct gpu gpu;
static VkSemaphore semaphores[8];
static VkFence fences[8];
static size_t semaphore_count, fence_count;

static VkBool32 abort_on_error(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                               VkDebugUtilsMessageTypeFlagsEXT type,
                               const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    (void)severity, (void)type, (void)user;
    puts(data->pMessage);
    fflush(stdout);
    abort();
}

static void create_instance(bool validated)
{
#ifdef __SANITIZE_THREAD__
    /* The validation layer is not instrumented, so its own threads would seem to race. */
    const bool stacked = false;
#else
    const bool stacked = validated;
#endif
    const char *layers[] = {"VK_LAYER_KHRONOS_validation", "VK_LAYER_HANDOFF_reference"};
    const char *extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion =
                                         validated ? VK_API_VERSION_1_3 : VK_API_VERSION_1_1};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .enabledLayerCount = 1 + stacked,
                                 .ppEnabledLayerNames = layers + !stacked,
                                 .enabledExtensionCount = 1,
                                 .ppEnabledExtensionNames = &extension};
    OK(vkCreateInstance(&info, NULL, &gpu.instance));

    VkDebugUtilsMessengerCreateInfoEXT errors = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = abort_on_error};
    PFN_vkVoidFunction create =
        vkGetInstanceProcAddr(gpu.instance, "vkCreateDebugUtilsMessengerEXT");
    OK(((PFN_vkCreateDebugUtilsMessengerEXT)create)(gpu.instance, &errors, NULL, &gpu.messenger));
}

static VkPhysicalDevice find_lavapipe(void)
{
    VkPhysicalDevice devices[16];
    uint32_t count = COUNT(devices);
    OK(vkEnumeratePhysicalDevices(gpu.instance, &count, devices));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (strstr(properties.deviceName, "llvmpipe"))
            return devices[i];
    }
    fail_msg("lavapipe is not installed");
    return VK_NULL_HANDLE;
}

static int open_gpu(bool validated)
{
    create_instance(validated);
    gpu.physical = find_lavapipe();
    /* Once lavapipe is unloaded, what its globals point to looks leaked. */
    (void)dlopen("libvulkan_lvp.so", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);

    const char *extensions[] = {"VK_KHR_external_memory_fd", "VK_KHR_external_semaphore_fd",
                                "VK_KHR_external_fence_fd"};
    VkPhysicalDeviceVulkan13Features newer = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                              .synchronization2 = VK_TRUE};
    VkPhysicalDeviceVulkan12Features features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &newer,
        .timelineSemaphore = VK_TRUE};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               validated ? &features : NULL,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = COUNT(extensions),
                               .ppEnabledExtensionNames = extensions};
    OK(vkCreateDevice(gpu.physical, &info, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, 0, 0, &gpu.queue);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    OK(vkCreateCommandPool(gpu.device, &pool, NULL, &gpu.pool));
    return 0;
}

int open_validated(void **state)
{
    (void)state;
    return open_gpu(true);
}

int open_plain(void **state)
{
    (void)state;
    return open_gpu(false);
}

int close_gpu(void **state)
{
    (void)state;
    vkDestroyCommandPool(gpu.device, gpu.pool, NULL);
    vkDestroyDevice(gpu.device, NULL);
    PFN_vkVoidFunction destroy =
        vkGetInstanceProcAddr(gpu.instance, "vkDestroyDebugUtilsMessengerEXT");
    ((PFN_vkDestroyDebugUtilsMessengerEXT)destroy)(gpu.instance, gpu.messenger, NULL);
    vkDestroyInstance(gpu.instance, NULL);
    return 0;
}

int finish_test(void **state)
{
    (void)state;
    destroy_primitives();
    return 0;
}

VkResult try_allocate(VkDeviceSize size, int fd, const void *chain, VkDeviceMemory *memory)
{
    VkExportMemoryAllocateInfo export = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, chain,
                                         OPAQUE_MEMORY};
    VkImportMemoryFdInfoKHR import = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, chain,
                                      OPAQUE_MEMORY, fd};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 fd == NO_FD ? (void *)&export : &import, size};
    return vkAllocateMemory(gpu.device, &info, NULL, memory);
}

struct shared shared_buffer(int fd)
{
    struct shared shared = {0};
    VkExternalMemoryBufferCreateInfo external = {
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = OPAQUE_MEMORY};
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, &external, .size = BUFFER_SIZE,
                               .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements needs;
    OK(vkCreateBuffer(gpu.device, &info, NULL, &shared.buffer));
    vkGetBufferMemoryRequirements(gpu.device, shared.buffer, &needs);
    OK(try_allocate(needs.size, fd, NULL, &shared.memory));
    OK(vkBindBufferMemory(gpu.device, shared.buffer, shared.memory, 0));
    OK(vkMapMemory(gpu.device, shared.memory, 0, VK_WHOLE_SIZE, 0, (void **)&shared.words));
    return shared;
}

struct shared shared_image(int fd, VkImageTiling tiling, uint32_t layers)
{
    struct shared shared = {0};
    VkExternalMemoryImageCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
                                                .handleTypes = OPAQUE_MEMORY};
    VkImageCreateInfo info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              &external,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = VK_FORMAT_R32_UINT,
                              .extent = {IMAGE_WIDTH, IMAGE_HEIGHT, 1},
                              .mipLevels = 1,
                              .arrayLayers = layers,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .tiling = tiling,
                              .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    VkMemoryRequirements needs;
    OK(vkCreateImage(gpu.device, &info, NULL, &shared.image));
    vkGetImageMemoryRequirements(gpu.device, shared.image, &needs);
    VkMemoryDedicatedAllocateInfo dedicated = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                               .image = shared.image};
    OK(try_allocate(needs.size, fd, &dedicated, &shared.memory));
    VkBindImageMemoryInfo bind = {VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, .image = shared.image,
                                  .memory = shared.memory};
    OK(vkBindImageMemory2(gpu.device, 1, &bind));
    return shared;
}

static int checked_export(VkResult result, const int *fd)
{
    OK(result);
    assert_int_equal(fcntl(*fd, F_GETFD), FD_CLOEXEC);
    return *fd;
}

int export_memory(struct shared shared)
{
    int fd = NO_FD;
    VkMemoryGetFdInfoKHR info = {VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, NULL, shared.memory,
                                 OPAQUE_MEMORY};
    return checked_export(EXTENSION(vkGetMemoryFdKHR)(gpu.device, &info, &fd), &fd);
}

void free_shared(struct shared shared)
{
    OK(vkDeviceWaitIdle(gpu.device));
    vkDestroyBuffer(gpu.device, shared.buffer, NULL);
    vkDestroyImage(gpu.device, shared.image, NULL);
    vkFreeMemory(gpu.device, shared.memory, NULL);
}

VkCommandBuffer begin(void)
{
    VkCommandBuffer commands;
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = gpu.pool, .commandBufferCount = 1};
    VkCommandBufferBeginInfo start = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    OK(vkAllocateCommandBuffers(gpu.device, &info, &commands));
    OK(vkBeginCommandBuffer(commands, &start));
    return commands;
}

#define ANY_STAGE VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
#define ANY_ACCESS (VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT)

void buffer_barrier(VkCommandBuffer commands, VkBuffer buffer, uint32_t from, uint32_t to,
                    VkDeviceSize offset, VkDeviceSize size)
{
    VkBufferMemoryBarrier barrier = {VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     NULL,
                                     ANY_ACCESS,
                                     ANY_ACCESS,
                                     from,
                                     to,
                                     buffer,
                                     offset,
                                     size};
    vkCmdPipelineBarrier(commands, ANY_STAGE, ANY_STAGE, 0, 0, NULL, 1, &barrier, 0, NULL);
}

void image_barrier(VkCommandBuffer commands, VkImage image, uint32_t from, uint32_t to,
                   VkImageLayout old_layout, uint32_t first_layer, uint32_t layers)
{
    VkImageSubresourceRange range = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, first_layer, layers};
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    NULL,
                                    ANY_ACCESS,
                                    ANY_ACCESS,
                                    old_layout,
                                    VK_IMAGE_LAYOUT_GENERAL,
                                    from,
                                    to,
                                    image,
                                    range};
    vkCmdPipelineBarrier(commands, ANY_STAGE, ANY_STAGE, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void transfer(VkCommandBuffer commands, struct shared shared, uint32_t from, uint32_t to)
{
    if (shared.buffer)
        buffer_barrier(commands, shared.buffer, from, to, 0, VK_WHOLE_SIZE);
    else
        image_barrier(commands, shared.image, from, to, VK_IMAGE_LAYOUT_GENERAL, 0,
                      VK_REMAINING_ARRAY_LAYERS);
}

void acquire(VkCommandBuffer commands, struct shared shared)
{
    transfer(commands, shared, VK_QUEUE_FAMILY_EXTERNAL, 0);
}

void release(VkCommandBuffer commands, struct shared shared)
{
    transfer(commands, shared, 0, VK_QUEUE_FAMILY_EXTERNAL);
}

void submit(struct batch batch)
{
    if (batch.commands)
        OK(vkEndCommandBuffer(batch.commands));
    VkTimelineSemaphoreSubmitInfo values = {
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, .waitSemaphoreValueCount = !!batch.wait,
        .pWaitSemaphoreValues = &batch.wait_value, .signalSemaphoreValueCount = !!batch.signal,
        .pSignalSemaphoreValues = &batch.signal_value};
    VkSubmitInfo info = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         batch.wait_value || batch.signal_value ? &values : NULL,
                         .waitSemaphoreCount = !!batch.wait,
                         .pWaitSemaphores = &batch.wait,
                         .pWaitDstStageMask = &(VkPipelineStageFlags){ANY_STAGE},
                         .commandBufferCount = !!batch.commands,
                         .pCommandBuffers = &batch.commands,
                         .signalSemaphoreCount = !!batch.signal,
                         .pSignalSemaphores = &batch.signal};
    OK(vkQueueSubmit(gpu.queue, 1, &info, batch.fence));
}

void run(VkCommandBuffer commands)
{
    submit((struct batch){.commands = commands});
    OK(vkQueueWaitIdle(gpu.queue));
    vkFreeCommandBuffers(gpu.device, gpu.pool, 1, &commands);
}

static VkSemaphore semaphore(enum handle exportable, const void *chain)
{
    VkExportSemaphoreCreateInfo export = {VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, chain,
                                          semaphore_bits[exportable]};
    VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &export};
    assert_true(semaphore_count < COUNT(semaphores));
    OK(vkCreateSemaphore(gpu.device, &info, NULL, &semaphores[semaphore_count]));
    return semaphores[semaphore_count++];
}

VkSemaphore binary(enum handle exportable)
{
    return semaphore(exportable, NULL);
}

VkSemaphore timeline(uint64_t initial)
{
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL,
                                      VK_SEMAPHORE_TYPE_TIMELINE, initial};
    return semaphore(OPAQUE_FD, &type);
}

VkFence fence(enum handle exportable, bool signaled)
{
    VkExportFenceCreateInfo export = {VK_STRUCTURE_TYPE_EXPORT_FENCE_CREATE_INFO, NULL,
                                      fence_bits[exportable]};
    VkFenceCreateInfo info = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, &export,
                              signaled ? VK_FENCE_CREATE_SIGNALED_BIT : 0};
    assert_true(fence_count < COUNT(fences));
    OK(vkCreateFence(gpu.device, &info, NULL, &fences[fence_count]));
    return fences[fence_count++];
}

void destroy_primitives(void)
{
    OK(vkDeviceWaitIdle(gpu.device));
    while (semaphore_count)
        vkDestroySemaphore(gpu.device, semaphores[--semaphore_count], NULL);
    while (fence_count)
        vkDestroyFence(gpu.device, fences[--fence_count], NULL);
}

int export_semaphore(VkSemaphore semaphore, enum handle type)
{
    int fd = NO_FD;
    VkSemaphoreGetFdInfoKHR info = {VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, NULL, semaphore,
                                    semaphore_bits[type]};
    return checked_export(EXTENSION(vkGetSemaphoreFdKHR)(gpu.device, &info, &fd), &fd);
}

int export_fence(VkFence handle, enum handle type)
{
    int fd = NO_FD;
    VkFenceGetFdInfoKHR info = {VK_STRUCTURE_TYPE_FENCE_GET_FD_INFO_KHR, NULL, handle,
                                fence_bits[type]};
    return checked_export(EXTENSION(vkGetFenceFdKHR)(gpu.device, &info, &fd), &fd);
}

VkResult import_semaphore(VkSemaphore semaphore, enum handle type, bool temporary, int fd)
{
    VkImportSemaphoreFdInfoKHR info = {VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
                                       .semaphore = semaphore,
                                       .flags = temporary ? VK_SEMAPHORE_IMPORT_TEMPORARY_BIT : 0,
                                       .handleType = semaphore_bits[type], .fd = fd};
    return EXTENSION(vkImportSemaphoreFdKHR)(gpu.device, &info);
}

VkResult import_fence(VkFence handle, enum handle type, bool temporary, int fd)
{
    VkImportFenceFdInfoKHR info = {VK_STRUCTURE_TYPE_IMPORT_FENCE_FD_INFO_KHR, .fence = handle,
                                   .flags = temporary ? VK_FENCE_IMPORT_TEMPORARY_BIT : 0,
                                   .handleType = fence_bits[type], .fd = fd};
    return EXTENSION(vkImportFenceFdKHR)(gpu.device, &info);
}

void signal_timeline(VkSemaphore semaphore, uint64_t value)
{
    VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, semaphore, value};
    OK(vkSignalSemaphore(gpu.device, &info));
}

VkResult wait_timeline(VkSemaphore semaphore, uint64_t value, uint64_t timeout)
{
    VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, .semaphoreCount = 1,
                                .pSemaphores = &semaphore, .pValues = &value};
    return vkWaitSemaphores(gpu.device, &info, timeout);
}

VkResult wait_fence(VkFence handle, uint64_t timeout)
{
    return vkWaitForFences(gpu.device, 1, &handle, VK_TRUE, timeout);
}
