/* Sharing with a second process, and what thousands of cycles leave behind. */
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tests/reference_vulkan/fixture.h"

enum {
    ROUNDS = 500,
    CYCLES = 2000,
    WORDS = BUFFER_SIZE / 4,
    /* Where the peer finds its descriptors. */
    MEMORY_FD = 200,
    REPLY_FD,
    TURN_FD,
    FENCE_FD,
};

/* In its turn, copies the first word to the last. */
static void peer(void **state)
{
    (void)state;
    struct shared buffer = shared_buffer(MEMORY_FD);
    VkSemaphore reply = binary(PRIVATE), turn = timeline(0);
    VkFence finished = fence(PRIVATE, false);
    OK(import_semaphore(reply, OPAQUE_FD, false, REPLY_FD));
    OK(import_semaphore(turn, OPAQUE_FD, false, TURN_FD));
    OK(import_fence(finished, OPAQUE_FD, false, FENCE_FD));

    for (uint64_t round = 1; round <= ROUNDS; round++) {
        VkCommandBuffer commands = begin();
        acquire(commands, buffer);
        vkCmdCopyBuffer(commands, buffer.buffer, buffer.buffer, 1,
                        &(VkBufferCopy){0, BUFFER_SIZE - 4, 4});
        release(commands, buffer);
        submit((struct batch){
            .wait = turn, .wait_value = 2 * round - 1, .commands = commands, .signal = reply});
        submit((struct batch){.signal = turn, .signal_value = 2 * round});
        OK(vkQueueWaitIdle(gpu.queue));
    }
    submit((struct batch){.fence = finished});
    free_shared(buffer);
}

static pid_t start_peer(const int fds[4])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 4; i++)
        posix_spawn_file_actions_adddup2(&actions, fds[i], MEMORY_FD + i);
    pid_t pid;
    char *arguments[] = {"processes", "peer", NULL};
    assert_int_equal(posix_spawn(&pid, "/proc/self/exe", &actions, NULL, arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < 4; i++)
        close(fds[i]);
    return pid;
}

static void two_processes_take_turns(void **state)
{
    (void)state;
    struct shared buffer = shared_buffer(NO_FD);
    VkSemaphore reply = binary(OPAQUE_FD), turn = timeline(0);
    VkFence finished = fence(OPAQUE_FD, false);
    pid_t pid =
        start_peer((int[]){export_memory(buffer), export_semaphore(reply, OPAQUE_FD),
                           export_semaphore(turn, OPAQUE_FD), export_fence(finished, OPAQUE_FD)});

    for (uint64_t round = 1; round <= ROUNDS; round++) {
        VkCommandBuffer commands = begin();
        vkCmdFillBuffer(commands, buffer.buffer, 0, 4, round);
        release(commands, buffer);
        submit((struct batch){.commands = commands, .signal = turn, .signal_value = 2 * round - 1});
        /* The validation layer cannot see the peer. If it learns of the peer's value before it has
         * retired this signal, it takes the signal for a step back. */
        OK(vkQueueWaitIdle(gpu.queue));
        OK(wait_timeline(turn, 2 * round, PATIENTLY));

        commands = begin();
        acquire(commands, buffer);
        submit((struct batch){.wait = reply, .commands = commands});
        OK(vkQueueWaitIdle(gpu.queue));
        assert_int_equal(buffer.words[WORDS - 1], round);
    }
    OK(wait_fence(finished, PATIENTLY));
    expect_clean_exit(pid);
    free_shared(buffer);
}

static void cycle(void)
{
    struct shared exported = shared_buffer(NO_FD),
                  imported = shared_buffer(export_memory(exported));
    VkSemaphore source = binary(OPAQUE_FD), sharer = binary(SYNC_FD), copy = binary(PRIVATE);
    VkFence done = fence(SYNC_FD, false), waited = fence(PRIVATE, false);
    OK(import_semaphore(copy, OPAQUE_FD, true, export_semaphore(source, OPAQUE_FD)));
    submit((struct batch){.signal = source});
    submit((struct batch){.wait = copy, .signal = sharer});
    OK(import_semaphore(copy, SYNC_FD, true, export_semaphore(sharer, SYNC_FD)));
    submit((struct batch){.wait = copy, .fence = done});
    OK(import_fence(waited, SYNC_FD, true, export_fence(done, SYNC_FD)));
    OK(wait_fence(waited, PATIENTLY));
    destroy_primitives();
    free_shared(exported);
    free_shared(imported);
}

static void cycles_leave_nothing_behind(void **state)
{
    (void)state;
    cycle();
    struct usage before = current_usage();
    for (int i = 0; i < CYCLES; i++)
        cycle();
    expect_usage_returns_to(before);
}

int main(int argc, char **argv)
{
    (void)argv;
    const struct CMUnitTest second[] = {GPU_TEST(peer)};
    const struct CMUnitTest sharing[] = {GPU_TEST(two_processes_take_turns)};
    const struct CMUnitTest leaks[] = {GPU_TEST(cycles_leave_nothing_behind)};
    if (argc > 1) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        return cmocka_run_group_tests(second, open_validated, close_gpu);
    }
    int failures = cmocka_run_group_tests(sharing, open_validated, close_gpu);
    return failures + cmocka_run_group_tests(leaks, open_plain, close_gpu);
}
