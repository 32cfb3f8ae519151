/* Transference and permanence of semaphores and fences, within one process. */
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "tests/reference_vulkan/fixture.h"

/* Holds up the queue until open_gate(). An eventfd serves as a sync fd that is still pending. */
static int shut_gate(void)
{
    int gate = eventfd(0, EFD_CLOEXEC);
    VkSemaphore semaphore = binary(PRIVATE);
    OK(import_semaphore(semaphore, SYNC_FD, true, dup(gate)));
    submit((struct batch){.wait = semaphore});
    return gate;
}

static void open_gate(int gate)
{
    assert_int_equal(eventfd_write(gate, 1), 0);
    close(gate);
}

static void expect_wait_to_end(VkSemaphore semaphore)
{
    VkFence done = fence(PRIVATE, false);
    submit((struct batch){.wait = semaphore, .fence = done});
    OK(wait_fence(done, PATIENTLY));
}

static void a_wait_holds_back_commands(void **state)
{
    (void)state;
    struct shared buffer = shared_buffer(NO_FD);
    VkFence done = fence(PRIVATE, false);
    int gate = shut_gate();
    VkCommandBuffer commands = begin();
    vkCmdFillBuffer(commands, buffer.buffer, 0, VK_WHOLE_SIZE, 7);
    submit((struct batch){.commands = commands, .fence = done});

    assert_int_equal(wait_fence(done, 0), VK_TIMEOUT);
    assert_int_equal(wait_fence(done, BRIEFLY), VK_TIMEOUT);
    assert_int_equal(buffer.words[0], 0);
    open_gate(gate);
    OK(wait_fence(done, PATIENTLY));
    assert_int_equal(buffer.words[0], 7);
    free_shared(buffer);
}

static void a_sync_fd_is_pending_behind_its_submission(void **state)
{
    (void)state;
    VkSemaphore semaphore = binary(SYNC_FD);
    VkFence done = fence(SYNC_FD, false);
    int gate = shut_gate();
    submit((struct batch){.signal = semaphore, .fence = done});
    int fds[] = {export_semaphore(semaphore, SYNC_FD), export_fence(done, SYNC_FD)};

    assert_false(is_readable(fds[0], 5) || is_readable(fds[1], 0));
    open_gate(gate);
    assert_true(is_readable(fds[0], -1) && is_readable(fds[1], -1));
    assert_int_equal(vkGetFenceStatus(gpu.device, done), VK_NOT_READY);
    close(fds[0]);
    close(fds[1]);
}

static void exporting_a_sync_fd_unsignals_a_semaphore(void **state)
{
    (void)state;
    VkSemaphore source = binary(SYNC_FD), copy = binary(PRIVATE);
    for (int round = 0; round < 3; round++) {
        submit((struct batch){.signal = source});
        int fd = export_semaphore(source, SYNC_FD);
        OK(import_semaphore(copy, SYNC_FD, true, fd));
        expect_wait_to_end(copy);
    }
}

static void a_wait_ends_temporary_imports(void **state)
{
    (void)state;
    VkSemaphore source = binary(OPAQUE_FD), sharer = binary(PRIVATE);
    OK(import_semaphore(sharer, OPAQUE_FD, false, export_semaphore(source, OPAQUE_FD)));
    OK(import_semaphore(sharer, SYNC_FD, true, eventfd(0, EFD_CLOEXEC)));
    OK(import_semaphore(sharer, SYNC_FD, true, -1));
    expect_wait_to_end(sharer);

    /* Only the permanent payload can get this signal. */
    submit((struct batch){.signal = source});
    expect_wait_to_end(sharer);
}

static void fences_share_signal_and_reset(void **state)
{
    (void)state;
    VkFence source = fence(OPAQUE_FD, false), sharer = fence(PRIVATE, true);
    int fd = export_fence(source, OPAQUE_FD);
    OK(import_fence(sharer, OPAQUE_FD, false, fd));
    assert_false(is_open(fd));
    assert_int_equal(vkGetFenceStatus(gpu.device, sharer), VK_NOT_READY);

    submit((struct batch){.fence = source});
    OK(wait_fence(sharer, PATIENTLY));
    OK(wait_fence(source, 0));
    OK(vkResetFences(gpu.device, 1, &sharer));
    assert_int_equal(vkGetFenceStatus(gpu.device, source), VK_NOT_READY);
}

static void a_reset_restores_and_unsignals_the_permanent_payload(void **state)
{
    (void)state;
    VkFence source = fence(OPAQUE_FD, true), borrower = fence(PRIVATE, true);
    OK(import_fence(borrower, OPAQUE_FD, true, export_fence(source, OPAQUE_FD)));
    OK(vkResetFences(gpu.device, 1, &borrower));
    assert_int_equal(vkGetFenceStatus(gpu.device, borrower), VK_NOT_READY);
    OK(vkGetFenceStatus(gpu.device, source));

    OK(import_fence(borrower, SYNC_FD, true, -1));
    OK(wait_fence(borrower, 0));
    OK(vkGetFenceStatus(gpu.device, borrower));
}

static void any_fence_ends_a_wait_for_any(void **state)
{
    (void)state;
    VkFence fences[] = {fence(PRIVATE, false), fence(PRIVATE, false)};
    submit((struct batch){.fence = fences[1]});
    OK(vkWaitForFences(gpu.device, 2, fences, VK_FALSE, PATIENTLY));
    assert_int_equal(vkWaitForFences(gpu.device, 2, fences, VK_TRUE, BRIEFLY), VK_TIMEOUT);
}

static void a_timeline_wait_may_precede_its_signal(void **state)
{
    (void)state;
    VkSemaphore source = timeline(3), sharer = timeline(0), done = timeline(0);
    OK(import_semaphore(sharer, OPAQUE_FD, false, export_semaphore(source, OPAQUE_FD)));
    VkSemaphoreSubmitInfo wait = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, sharer, 5,
                                  VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkSemaphoreSubmitInfo signal = wait;
    signal.semaphore = done;
    VkSubmitInfo2 batch = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1,
                           .pWaitSemaphoreInfos = &wait, .signalSemaphoreInfoCount = 1,
                           .pSignalSemaphoreInfos = &signal};
    OK(vkQueueSubmit2(gpu.queue, 1, &batch, VK_NULL_HANDLE));

    signal_timeline(source, 4);
    assert_int_equal(wait_timeline(done, 5, BRIEFLY), VK_TIMEOUT);
    signal_timeline(source, 9);
    OK(wait_timeline(done, 5, PATIENTLY));
    uint64_t value;
    OK(vkGetSemaphoreCounterValue(gpu.device, sharer, &value));
    assert_int_equal(value, 9);
}

static void waiting_for_a_query_waits_for_its_submission(void **state)
{
    (void)state;
    VkQueryPool pool;
    VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 1};
    OK(vkCreateQueryPool(gpu.device, &info, NULL, &pool));
    VkCommandBuffer commands = begin();
    vkCmdResetQueryPool(commands, pool, 0, 1);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, 0);

    int timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    assert_int_equal(
        timerfd_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = BRIEFLY}, NULL), 0);
    VkSemaphore delay = binary(PRIVATE);
    OK(import_semaphore(delay, SYNC_FD, true, timer));
    submit((struct batch){.wait = delay, .commands = commands});

    uint64_t timestamp = 0;
    OK(vkGetQueryPoolResults(gpu.device, pool, 0, 1, sizeof(timestamp), &timestamp,
                             sizeof(timestamp), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    assert_int_not_equal(timestamp, 0);
    OK(vkQueueWaitIdle(gpu.queue));
    vkDestroyQueryPool(gpu.device, pool, NULL);
}

static void sparse_binding_waits_and_signals(void **state)
{
    (void)state;
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(gpu.physical, &features);
    if (!features.sparseBinding)
        skip();
    VkSemaphore before = binary(PRIVATE), after = binary(PRIVATE);
    VkFence done = fence(PRIVATE, false);
    VkBindSparseInfo batch = {VK_STRUCTURE_TYPE_BIND_SPARSE_INFO, .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &before, .signalSemaphoreCount = 1,
                              .pSignalSemaphores = &after};
    submit((struct batch){.signal = before});
    OK(vkQueueBindSparse(gpu.queue, 1, &batch, done));
    OK(wait_fence(done, PATIENTLY));
    expect_wait_to_end(after);
}

static void bad_handles_are_refused_and_left_open(void **state)
{
    (void)state;
    VkSemaphore semaphore = binary(PRIVATE);
    VkFence signaled = fence(OPAQUE_FD, true);
    int of_fence = export_fence(signaled, OPAQUE_FD), ends[2];
    assert_int_equal(pipe(ends), 0);

    const VkResult refused = VK_ERROR_INVALID_EXTERNAL_HANDLE;
    assert_int_equal(import_semaphore(semaphore, OPAQUE_FD, false, of_fence), refused);
    assert_int_equal(import_semaphore(semaphore, OPAQUE_FD, false, -1), refused);
    assert_int_equal(import_semaphore(semaphore, SYNC_FD, true, of_fence), refused);
    assert_int_equal(import_fence(signaled, OPAQUE_FD, false, ends[0]), refused);
    assert_int_equal(import_fence(signaled, SYNC_FD, true, ends[0]), refused);
    OK(vkGetFenceStatus(gpu.device, signaled));
    assert_int_equal(close(of_fence) | close(ends[0]) | close(ends[1]), 0);
}

static void destroying_a_device_abandons_a_pending_wait(void **state)
{
    open_plain(state);
    int gate = shut_gate();
    close_gpu(state);
    assert_int_equal(close(gate), 0);
}

int main(void)
{
    const struct CMUnitTest valid[] = {
        GPU_TEST(a_wait_holds_back_commands),
        GPU_TEST(a_sync_fd_is_pending_behind_its_submission),
        GPU_TEST(exporting_a_sync_fd_unsignals_a_semaphore),
        GPU_TEST(a_wait_ends_temporary_imports),
        GPU_TEST(fences_share_signal_and_reset),
        GPU_TEST(a_reset_restores_and_unsignals_the_permanent_payload),
        GPU_TEST(any_fence_ends_a_wait_for_any),
        GPU_TEST(waiting_for_a_query_waits_for_its_submission),
        GPU_TEST(sparse_binding_waits_and_signals),
    };
    const struct CMUnitTest timelines[] = {GPU_TEST(a_timeline_wait_may_precede_its_signal)};
    const struct CMUnitTest invalid[] = {
        GPU_TEST(bad_handles_are_refused_and_left_open),
    };
    const struct CMUnitTest last[] = {
        cmocka_unit_test(destroying_a_device_abandons_a_pending_wait)};
    int failures = cmocka_run_group_tests(valid, open_plain, close_gpu);
    failures += cmocka_run_group_tests(valid, open_validated, close_gpu);
    failures += cmocka_run_group_tests(timelines, open_validated, close_gpu);
    failures += cmocka_run_group_tests(invalid, open_plain, close_gpu);
    return failures + cmocka_run_group_tests(last, NULL, NULL);
}
