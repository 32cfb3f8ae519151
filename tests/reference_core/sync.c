#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "layers/reference/core/sync.h"
#include "tests/reference_core/support.h"

#define PATIENCE_NS UINT64_C(30000000000)
enum {
    PATIENCE_MS = 30000,
    ROUNDS = 2000
};

static struct sync *import_of(enum sync_kind kind, const struct sync *sync)
{
    int fd = sync_export(sync);
    struct sync *imported = sync_import(kind, fd);
    close(fd);
    return imported;
}

static void signal_now(struct sync *sync)
{
    sync_signal(sync, sync_claim_signal(sync));
}

static bool reaches(struct sync *sync, uint64_t point)
{
    return sync_wait(&(struct sync_point){sync, point}, 1, false, PATIENCE_NS) == SYNC_REACHED;
}

static void count_call(void *calls)
{
    ++*(atomic_int *)calls;
}

/* The child answers each ping until it is killed, most likely in the middle of a wait. */
static void processes_take_turns_and_survive_a_kill(void **state)
{
    (void)state;
    struct sync *ping = sync_create(SYNC_BINARY, 0, true);
    struct sync *pong = sync_create(SYNC_TIMELINE, 0, true);
    pid_t child = fork();
    if (child == 0) {
        struct sync *in = import_of(SYNC_BINARY, ping), *out = import_of(SYNC_TIMELINE, pong);
        while (reaches(in, sync_next_wait(in)))
            sync_signal(out, sync_claim_wait(in));
        _exit(1);
    }
    for (uint64_t round = 1; round <= ROUNDS; round++) {
        signal_now(ping);
        assert_true(reaches(pong, round));
        assert_int_equal(sync_value(pong), round);
    }
    kill_child(child);

    signal_now(ping);
    assert_true(reaches(ping, sync_claim_wait(ping)));
    sync_unref(ping);
    sync_unref(pong);
}

static void wait_pairs_with_its_own_signal(void **state)
{
    (void)state;
    struct sync *sync = sync_create(SYNC_BINARY, 0, false);
    uint64_t slow = sync_claim_signal(sync), first = sync_claim_wait(sync);
    signal_now(sync);
    assert_false(sync_reached(sync, first));
    assert_true(sync_reached(sync, sync_claim_wait(sync)));
    sync_signal(sync, slow);
    assert_true(sync_reached(sync, first));
    sync_unref(sync);
}

/* Two sharers do random valid things to a fence, which must act like one flag. */
static void fence_follows_a_model(void **state)
{
    (void)state;
    struct sync *sharers[2] = {sync_create(SYNC_FENCE, 1, true)};
    sharers[1] = import_of(SYNC_FENCE, sharers[0]);
    bool signaled = true;
    unsigned seed = 2;
    for (int step = 0; step < ROUNDS; step++) {
        struct sync *fence = sharers[rand_r(&seed) % 2];
        int action = rand_r(&seed) % 3, fd;
        if (action == 0) {
            sync_reset(fence);
            signaled = false;
        } else if (!signaled) {
            signal_now(fence);
            signaled = true;
        } else if (action == 1) {
            assert_true(reaches(fence, sync_next_wait(fence)));
        } else {
            assert_true(sync_export_file(fence, &fd) && is_readable(fd, 0));
            close(fd);
            signaled = false;
        }
        assert_int_equal(sync_value(sharers[0]), signaled);
        assert_int_equal(sync_value(sharers[1]), signaled);
    }
    sync_unref(sharers[0]);
    sync_unref(sharers[1]);
}

static void wait_for_any_or_all(void **state)
{
    (void)state;
    struct sync *timeline = sync_create(SYNC_TIMELINE, UINT64_C(1) << 40, false);
    struct sync_point points[] = {{timeline, UINT64_MAX}, {timeline, 5}};
    assert_int_equal(sync_wait(points, 2, true, 0), SYNC_REACHED);
    assert_int_equal(sync_wait(points, 2, false, 0), SYNC_TIMED_OUT);
    assert_int_equal(sync_wait(points, 2, false, 1000000), SYNC_TIMED_OUT);
    sync_signal(timeline, UINT64_MAX);
    assert_int_equal(sync_wait(points, 2, false, UINT64_MAX), SYNC_REACHED);
    sync_unref(timeline);
}

static void file_is_readable_from_the_signal_on(void **state)
{
    (void)state;
    struct sync *source = sync_create(SYNC_BINARY, 0, false);
    uint64_t point = sync_claim_signal(source);
    int fd;
    assert_true(sync_export_file(source, &fd));
    assert_int_equal(fcntl(fd, F_GETFD), FD_CLOEXEC);
    struct sync *copy = sync_import_file(SYNC_BINARY, fd);
    assert_false(is_readable(fd, 20));
    assert_int_equal(sync_value(copy), 0);

    sync_signal(source, point);
    assert_true(is_readable(fd, 0));
    assert_int_equal(sync_value(source), 0);
    assert_int_equal(sync_value(copy), 1);
    assert_true(reaches(copy, sync_claim_wait(copy)));
    assert_true(is_readable(fd, 0));
    assert_int_equal(close(fd), 0);
    sync_unref(copy);
    sync_unref(source);
}

static void file_follows_another_sharer_after_its_source_is_gone(void **state)
{
    (void)state;
    struct sync *signaler = sync_create(SYNC_BINARY, 0, true);
    struct sync *exporter = import_of(SYNC_BINARY, signaler);
    uint64_t point = sync_claim_signal(signaler);
    int fd;
    assert_true(sync_export_file(exporter, &fd));
    sync_unref(exporter);
    sync_signal(signaler, point);
    assert_true(is_readable(fd, PATIENCE_MS));
    close(fd);
    sync_unref(signaler);
}

static void cancelled_watches_never_run_and_leave_nothing(void **state)
{
    (void)state;
    struct usage before = current_usage();
    atomic_int calls = 0;
    for (int round = 0; round < ROUNDS / 4; round++) {
        struct sync *source = sync_create(SYNC_BINARY, 0, true);
        uint64_t point = sync_claim_signal(source);
        int fd;
        assert_true(sync_export_file(source, &fd));
        struct sync *copy = sync_import_file(SYNC_BINARY, fd);
        close(fd);
        assert_true(sync_watch(copy, 1, count_call, &calls));
        assert_true(sync_unwatch(copy, &calls));
        sync_unref(copy);
        sync_signal(source, point);
        sync_unref(source);
    }
    expect_usage_returns_to(before);
    assert_int_equal(calls, 0);
}

static void wrong_descriptors_are_refused_and_left_open(void **state)
{
    (void)state;
    struct sync *timeline = sync_create(SYNC_TIMELINE, 0, true);
    int wrong[] = {memfd_create("file", 0), open("/dev/null", O_RDONLY), sync_export(timeline)};
    for (size_t i = 0; i < sizeof(wrong) / sizeof(*wrong); i++) {
        assert_null(sync_import(SYNC_BINARY, wrong[i]));
        assert_null(sync_import_file(SYNC_BINARY, wrong[i]));
        assert_int_equal(close(wrong[i]), 0);
        assert_null(sync_import_file(SYNC_BINARY, wrong[i]));
    }
    assert_null(sync_import(SYNC_BINARY, -1));
    struct sync *signaled = sync_import_file(SYNC_BINARY, -1);
    assert_int_equal(sync_value(signaled), 1);
    sync_unref(signaled);
    sync_unref(timeline);
}

static void broken_pairing_leaves_a_defined_state(void **state)
{
    (void)state;
    struct sync *binary = sync_create(SYNC_BINARY, 0, false);
    int fd;
    assert_true(sync_export_file(binary, &fd));
    assert_int_equal(fd, -1);
    signal_now(binary);
    signal_now(binary);
    sync_claim_wait(binary);
    assert_int_equal(sync_value(binary), 0);
    sync_unref(binary);

    struct sync *timeline = sync_create(SYNC_TIMELINE, 9, false);
    sync_signal(timeline, 3);
    assert_int_equal(sync_value(timeline), 9);
    sync_unref(timeline);
}

int main(void)
{
    /* The test that forks is first, while this process has a single thread. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(processes_take_turns_and_survive_a_kill),
        cmocka_unit_test(wait_pairs_with_its_own_signal),
        cmocka_unit_test(fence_follows_a_model),
        cmocka_unit_test(wait_for_any_or_all),
        cmocka_unit_test(file_is_readable_from_the_signal_on),
        cmocka_unit_test(file_follows_another_sharer_after_its_source_is_gone),
        cmocka_unit_test(cancelled_watches_never_run_and_leave_nothing),
        cmocka_unit_test(wrong_descriptors_are_refused_and_left_open),
        cmocka_unit_test(broken_pairing_leaves_a_defined_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
