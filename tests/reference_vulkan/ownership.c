/* Which uses of shared memory are reported as misuse, and which are not. */
#include "tests/reference_vulkan/fixture.h"

#define EXTERNAL VK_QUEUE_FAMILY_EXTERNAL

static struct shared ours, theirs;

static int share(void **state)
{
    ours = shared_buffer(NO_FD);
    theirs = shared_buffer(export_memory(ours));
    return capture_reports(state);
}

static int stop_sharing(void **state)
{
    free_shared(ours);
    free_shared(theirs);
    return finish_test(state);
}

/* One letter a command: acquire, write, release. */
static VkCommandBuffer record(struct shared shared, const char *letters)
{
    static uint32_t word;
    VkCommandBuffer commands = begin();
    for (; *letters; letters++) {
        if (*letters == 'a')
            acquire(commands, shared);
        else if (*letters == 'r')
            release(commands, shared);
        else
            vkCmdFillBuffer(commands, shared.buffer, 0, VK_WHOLE_SIZE, ++word);
    }
    return commands;
}

static void fresh_memory_needs_no_acquire(void **state)
{
    (void)state;
    run(record(theirs, "wr"));
    run(record(ours, "awr"));
    run(record(theirs, "awrawr"));
}

static void a_double_acquire_is_reported(void **state)
{
    (void)state;
    run(record(ours, "aw"));
    run(record(ours, "a"));
    expect_misuse("acquired twice");
}

static void a_double_release_is_reported(void **state)
{
    (void)state;
    run(record(ours, "wrr"));
    expect_misuse("released twice");
}

static void a_missing_acquire_is_reported(void **state)
{
    (void)state;
    run(record(ours, "wr"));
    run(record(ours, "w"));
    expect_misuse("is accessed, but was not acquired");
}

static void a_missing_first_acquire_is_reported(void **state)
{
    (void)state;
    run(record(ours, "wr"));
    run(record(theirs, "w"));
    expect_misuse("is accessed, but was not acquired");
    run(record(theirs, "r"));
    expect_misuse("is released, but was not acquired");
}

static void a_missing_release_is_reported(void **state)
{
    run(record(ours, "w"));
    int fd = export_memory(ours);
    struct gpu first = gpu;
    open_plain(state);
    struct shared rival = shared_buffer(fd);
    run(record(rival, "a"));
    free_shared(rival);
    close_gpu(state);
    gpu = first;
    expect_misuse("has not released");
}

static void commands_are_judged_as_they_execute(void **state)
{
    (void)state;
    VkCommandBuffer third = record(ours, "r"), second = record(ours, "aw");
    VkCommandBuffer never = record(ours, "aaa");
    run(record(ours, "r"));
    run(second);
    run(third);

    VkCommandBufferBeginInfo again = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    OK(vkEndCommandBuffer(never));
    OK(vkBeginCommandBuffer(never, &again));
    run(never);
}

static void buffer_ranges_are_judged_apart(void **state)
{
    (void)state;
    VkCommandBuffer commands = record(ours, "a");
    buffer_barrier(commands, ours.buffer, 0, EXTERNAL, 256, 256);
    vkCmdFillBuffer(commands, ours.buffer, 0, 256, 1);
    vkCmdFillBuffer(commands, ours.buffer, 512, VK_WHOLE_SIZE, 1);
    buffer_barrier(commands, ours.buffer, EXTERNAL, 0, 256, 128);
    run(commands);

    commands = begin();
    vkCmdFillBuffer(commands, ours.buffer, 380, 8, 1);
    run(commands);
    expect_misuse("is accessed");
}

static void image_layers_are_judged_apart(void **state)
{
    (void)state;
    const VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
    struct shared image = shared_image(NO_FD, VK_IMAGE_TILING_OPTIMAL, 3);
    VkCommandBuffer commands = begin();
    image_barrier(commands, image.image, 0, EXTERNAL, VK_IMAGE_LAYOUT_UNDEFINED, 0, 3);
    image_barrier(commands, image.image, EXTERNAL, 0, general, 0, 1);
    image_barrier(commands, image.image, EXTERNAL, 0, general, 1, 1);
    /* Discarding the contents takes the place of an acquire. */
    image_barrier(commands, image.image, 0, 0, VK_IMAGE_LAYOUT_UNDEFINED, 2, 1);
    image_barrier(commands, image.image, 0, EXTERNAL, general, 2, 1);
    run(commands);

    run(record(image, "a"));
    expect_misuse("acquired twice");
    free_shared(image);
}

static void secondaries_and_newer_barriers_are_judged(void **state)
{
    (void)state;
    VkCommandBuffer secondary;
    VkCommandBufferAllocateInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                        gpu.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY, 1};
    VkCommandBufferInheritanceInfo inherit = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    VkCommandBufferBeginInfo start = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .pInheritanceInfo = &inherit};
    VkBufferMemoryBarrier2 barrier = {VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                      .srcQueueFamilyIndex = EXTERNAL, .buffer = ours.buffer,
                                      .size = VK_WHOLE_SIZE};
    VkDependencyInfo dependency = {VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .bufferMemoryBarrierCount = 1,
                                   .pBufferMemoryBarriers = &barrier};
    OK(vkAllocateCommandBuffers(gpu.device, &info, &secondary));
    OK(vkBeginCommandBuffer(secondary, &start));
    vkCmdPipelineBarrier2(secondary, &dependency);
    OK(vkEndCommandBuffer(secondary));

    VkCommandBuffer commands = record(ours, "a");
    vkCmdExecuteCommands(commands, 1, &secondary);
    run(commands);
    expect_misuse("acquired twice");
}

#define SHARING_TEST(function) cmocka_unit_test_setup_teardown(function, share, stop_sharing)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHARING_TEST(fresh_memory_needs_no_acquire),
        SHARING_TEST(a_double_acquire_is_reported),
        SHARING_TEST(a_double_release_is_reported),
        SHARING_TEST(a_missing_acquire_is_reported),
        SHARING_TEST(a_missing_first_acquire_is_reported),
        SHARING_TEST(a_missing_release_is_reported),
        SHARING_TEST(commands_are_judged_as_they_execute),
        SHARING_TEST(buffer_ranges_are_judged_apart),
        SHARING_TEST(image_layers_are_judged_apart),
        SHARING_TEST(secondaries_and_newer_barriers_are_judged),
    };
    return cmocka_run_group_tests(tests, open_validated, close_gpu);
}
