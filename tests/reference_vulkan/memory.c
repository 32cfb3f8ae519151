/* Capabilities and shared memory, within one process. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layers/reference/core/identity.h"
#include "tests/reference_vulkan/fixture.h"

static int times_listed(const char *name)
{
    static VkExtensionProperties list[512];
    uint32_t count = 512;
    int times = 0;
    OK(vkEnumerateDeviceExtensionProperties(gpu.physical, NULL, &count, list));
    for (uint32_t i = 0; i < count; i++)
        times += strcmp(list[i].extensionName, name) == 0;
    return times;
}

static void extensions_are_listed_once(void **state)
{
    (void)state;
    assert_int_equal(times_listed("VK_HANDOFF_reference"), 1);
    assert_int_equal(times_listed("VK_KHR_external_memory_fd"), 1);
    assert_int_equal(times_listed("VK_KHR_external_semaphore_fd"), 1);
    assert_int_equal(times_listed("VK_EXT_external_memory_dma_buf"), 1);
    assert_int_equal(times_listed("VK_KHR_swapchain"), 1);

    VkExtensionProperties first;
    uint32_t count = 1;
    assert_int_equal(vkEnumerateDeviceExtensionProperties(gpu.physical, NULL, &count, &first),
                     VK_INCOMPLETE);
}

static void both_identity_queries_agree(void **state)
{
    (void)state;
    VkPhysicalDeviceIDProperties id = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceVulkan11Properties core = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &id};
    VkPhysicalDeviceProperties2 properties = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              &core};
    vkGetPhysicalDeviceProperties2(gpu.physical, &properties);

    uint8_t device[REFERENCE_UUID_SIZE], driver[REFERENCE_UUID_SIZE];
    reference_device_uuid(0, device);
    reference_driver_uuid(driver);
    assert_memory_equal(id.deviceUUID, device, VK_UUID_SIZE);
    assert_memory_equal(id.driverUUID, driver, VK_UUID_SIZE);
    assert_memory_equal(core.deviceUUID, device, VK_UUID_SIZE);
    assert_memory_equal(core.driverUUID, driver, VK_UUID_SIZE);
}

static VkFlags semaphore_features(VkSemaphoreType kind, VkExternalSemaphoreHandleTypeFlagBits type)
{
    VkSemaphoreTypeCreateInfo chain = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, NULL, kind};
    VkPhysicalDeviceExternalSemaphoreInfo info = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO, &chain, type};
    VkExternalSemaphoreProperties properties = {VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
    vkGetPhysicalDeviceExternalSemaphoreProperties(gpu.physical, &info, &properties);
    return properties.externalSemaphoreFeatures;
}

static void timelines_have_no_sync_fd(void **state)
{
    (void)state;
    const VkFlags both =
        VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT;
    const VkFlags opaque_fd = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
    const VkFlags sync_fd = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;
    assert_int_equal(semaphore_features(VK_SEMAPHORE_TYPE_BINARY, opaque_fd), both);
    assert_int_equal(semaphore_features(VK_SEMAPHORE_TYPE_BINARY, sync_fd), both);
    assert_int_equal(semaphore_features(VK_SEMAPHORE_TYPE_TIMELINE, opaque_fd), both);
    assert_int_equal(semaphore_features(VK_SEMAPHORE_TYPE_TIMELINE, sync_fd), 0);
}

static void a_descriptor_keeps_the_payload(void **state)
{
    (void)state;
    struct shared exported = shared_buffer(NO_FD);
    exported.words[BUFFER_SIZE / 4 - 1] = 0xfeed;
    int fd = export_memory(exported);
    free_shared(exported);

    struct shared imported = shared_buffer(fd);
    assert_false(is_open(fd));
    assert_int_equal(imported.words[BUFFER_SIZE / 4 - 1], 0xfeed);
    free_shared(imported);
}

static void expect_refused(int fd, VkDeviceSize size)
{
    VkDeviceMemory memory;
    assert_int_equal(try_allocate(size, fd, NULL, &memory), VK_ERROR_INVALID_EXTERNAL_HANDLE);
    assert_int_equal(close(fd), 0);
}

static void bad_handles_are_refused_and_left_open(void **state)
{
    (void)state;
    int stranger = memfd_create("stranger", MFD_CLOEXEC);
    assert_int_equal(ftruncate(stranger, 1 << 20), 0);
    expect_refused(stranger, BUFFER_SIZE);
    expect_refused(export_semaphore(binary(OPAQUE_FD), OPAQUE_FD), 64);

    struct shared small = shared_buffer(NO_FD);
    expect_refused(export_memory(small), 2 * BUFFER_SIZE);
    free_shared(small);
}

static void share_image(VkImageTiling tiling)
{
    struct shared exported = shared_image(NO_FD, tiling, 1);
    struct shared imported = shared_image(export_memory(exported), tiling, 1);
    struct shared source = shared_buffer(NO_FD), result = shared_buffer(NO_FD);
    for (uint32_t i = 0; i < IMAGE_WIDTH * IMAGE_HEIGHT; i++)
        source.words[i] = i + 1;
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = {IMAGE_WIDTH, IMAGE_HEIGHT, 1}};

    VkCommandBuffer commands = begin();
    image_barrier(commands, exported.image, 0, 0, VK_IMAGE_LAYOUT_UNDEFINED, 0, 1);
    vkCmdCopyBufferToImage(commands, source.buffer, exported.image, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &all);
    release(commands, exported);
    run(commands);

    /* The validation layer does not know that an imported image has the exporter's layout. */
    commands = begin();
    image_barrier(commands, imported.image, 0, 0, VK_IMAGE_LAYOUT_UNDEFINED, 0, 1);
    acquire(commands, imported);
    vkCmdCopyImageToBuffer(commands, imported.image, VK_IMAGE_LAYOUT_GENERAL, result.buffer, 1,
                           &all);
    run(commands);

    assert_memory_equal(result.words, source.words, IMAGE_WIDTH * IMAGE_HEIGHT * sizeof(uint32_t));
    free_shared(exported);
    free_shared(imported);
    free_shared(source);
    free_shared(result);
}

static void images_share_contents(void **state)
{
    (void)state;
    share_image(VK_IMAGE_TILING_LINEAR);
    share_image(VK_IMAGE_TILING_OPTIMAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extensions_are_listed_once),
        cmocka_unit_test(both_identity_queries_agree),
        cmocka_unit_test(timelines_have_no_sync_fd),
        GPU_TEST(a_descriptor_keeps_the_payload),
        GPU_TEST(images_share_contents),
    };
    const struct CMUnitTest invalid_usage[] = {GPU_TEST(bad_handles_are_refused_and_left_open)};
    int failures = cmocka_run_group_tests(tests, open_validated, close_gpu);
    return failures + cmocka_run_group_tests(invalid_usage, open_plain, close_gpu);
}
