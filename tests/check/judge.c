/* The judge on events that are written by hand: orders of arrival that real programs seldom give.
 */
#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include "orchestrator/check/judge/judge.h"
#include "shared/util.h"
#include "tests/shared/support.h"

/* Both processes use these ids. */
enum {
    MEMORY = 1,
    SEMAPHORE,
    QUEUE,
    HOST_WAIT,
    GATE,
};

static struct ledger ledger;
static struct judge *judge;
static struct process *one, *other;
static double time_now;

static void tell(struct process *process, struct event event)
{
    judge_event(judge, process, &event);
}

#define STEPS(...) (const struct event[]){__VA_ARGS__, {EVENT_SUBMIT}}
#define TOUCH(kind, ...) {EVENT_##kind, .object = MEMORY, .end = 64, __VA_ARGS__}
#define SYNC(kind, ...) {EVENT_##kind, .object = SEMAPHORE, __VA_ARGS__}

static void submit(struct process *process, struct event opening, const struct event *steps)
{
    opening.kind = EVENT_COMMAND;
    opening.time = opening.time ? opening.time : ++time_now;
    tell(process, opening);
    do
        tell(process, *steps);
    while (steps++->kind != EVENT_SUBMIT);
}

static void enqueue(struct process *process, const struct event *steps)
{
    submit(process, (struct event){.object = QUEUE}, steps);
}

static void begin_finish(struct process *process)
{
    submit(process,
           (struct event){.flags = COMMAND_HOST_WAIT | COMMAND_AFTER_ALL,
                          .object = QUEUE,
                          .resource = HOST_WAIT},
           &(struct event){EVENT_SUBMIT});
}

static void finish(struct process *process)
{
    begin_finish(process);
    tell(process,
         (struct event){EVENT_RETURN, .object = HOST_WAIT, .value = true, .time = ++time_now});
}

/* Like a GPU's handles, all opens of /dev/null have one inode. */
static int export(uint64_t id, enum shared_kind kind)
{
    int fd = open("/dev/null", O_RDWR | O_CLOEXEC);
    const struct description description = {kind, .size = 64};
    judge_attached(judge, one, &(struct event){EVENT_CREATE, .object = id}, &description,
                   sizeof description, -1);
    judge_attached(judge, one, &(struct event){EVENT_EXPORT, .object = id}, "", 0, dup(fd));
    return fd;
}

static void import(uint64_t id, enum shared_kind kind, int fd)
{
    const struct description description = {kind, .size = 64};
    judge_attached(judge, other, &(struct event){EVENT_IMPORT, .object = id}, &description,
                   sizeof description, fd);
    tell(other, (struct event){EVENT_ACCEPTED, .object = id});
}

static void share(enum shared_kind sync)
{
    int memory = export(MEMORY, SHARED_MEMORY), semaphore = export(SEMAPHORE, sync);
    import(MEMORY, SHARED_MEMORY, memory);
    import(SEMAPHORE, sync, semaphore);
}

static void assert_only(enum mistake mistake)
{
    assert_int_equal(ledger.found.count, 1);
    assert_int_equal(ledger.found.items[0].mistake, mistake);
}

static void assert_clean(uint64_t transfers)
{
    assert_int_equal(ledger.found.count, 0);
    assert_int_equal(ledger.followed.transfers, transfers);
}

static int start(void **state)
{
    (void)state;
    ledger = (struct ledger){0};
    judge = judge_new(&ledger, false);
    one = judge_add_process(judge, 1);
    other = judge_add_process(judge, 2);
    return 0;
}

static int stop(void **state)
{
    (void)state;
    judge_free(judge);
    ledger_free(&ledger);
    return 0;
}

static void a_wait_may_come_before_its_signal(void **state)
{
    (void)state;
    share(SHARED_TIMELINE);
    enqueue(other, STEPS(SYNC(WAIT, .value = 2), TOUCH(ACQUIRE)));
    enqueue(one, STEPS(TOUCH(ACQUIRE), SYNC(SIGNAL, .value = 1), TOUCH(USE)));
    assert_clean(1);
    enqueue(one, STEPS(TOUCH(RELEASE), SYNC(SIGNAL, .value = 3)));
    assert_clean(3);
}

static void read_only_memory_is_shared_until_a_copy_writes_it(void **state)
{
    (void)state;
    const uint32_t read = USE_READ_ONLY | USE_READS;
    share(SHARED_BINARY);
    enqueue(one, STEPS(TOUCH(ACQUIRE, .flags = USE_READ_ONLY), TOUCH(USE, .flags = read)));
    enqueue(other, STEPS(TOUCH(ACQUIRE, .flags = USE_READ_ONLY), TOUCH(USE, .flags = read)));
    assert_clean(2);
    enqueue(one, STEPS(TOUCH(USE, .flags = USE_READ_ONLY)));
    assert_only(NOT_RELEASED);
}

static void an_earlier_value_orders_nothing_later(void **state)
{
    (void)state;
    share(SHARED_TIMELINE);
    enqueue(one, STEPS(TOUCH(ACQUIRE), SYNC(SIGNAL, .value = 1), TOUCH(RELEASE),
                       SYNC(SIGNAL, .value = 2)));
    enqueue(other, STEPS(SYNC(WAIT, .value = 1), TOUCH(ACQUIRE)));
    assert_only(UNORDERED);
}

static void a_host_wait_orders_only_what_is_submitted_after_it(void **state)
{
    (void)state;
    share(SHARED_BINARY);
    enqueue(one, STEPS(TOUCH(ACQUIRE), TOUCH(RELEASE)));
    double early = ++time_now;
    finish(one);
    submit(other, (struct event){.object = QUEUE, .time = early}, STEPS(TOUCH(ACQUIRE)));
    assert_only(UNORDERED);
}

/* Its process was put to sleep between the driver's call and the telling. */
static void a_signal_may_be_told_after_a_host_has_seen_it(void **state)
{
    (void)state;
    share(SHARED_BINARY);
    enqueue(one, STEPS(TOUCH(ACQUIRE), TOUCH(RELEASE)));
    double signaled = ++time_now;
    enqueue(other, STEPS(SYNC(WAIT)));
    finish(other);
    submit(other, (struct event){.object = QUEUE + 100}, STEPS(TOUCH(ACQUIRE)));
    submit(one, (struct event){.object = QUEUE, .time = signaled}, STEPS(SYNC(SIGNAL)));
    judge_catch_up(judge, time_now);
    assert_clean(3);
}

static void a_wait_that_passes_with_no_signal_is_reported(void **state)
{
    (void)state;
    share(SHARED_BINARY);
    enqueue(other, STEPS(SYNC(WAIT)));
    finish(other);
    assert_clean(0);
    judge_catch_up(judge, time_now);
    assert_only(NEVER_SIGNALED);
}

static void another_api_may_signal_what_nobody_here_imported(void **state)
{
    (void)state;
    import(MEMORY, SHARED_MEMORY, export(MEMORY, SHARED_MEMORY));
    close(export(SEMAPHORE, SHARED_BINARY));
    enqueue(other, STEPS(TOUCH(ACQUIRE), TOUCH(RELEASE)));
    enqueue(one, STEPS(SYNC(WAIT), TOUCH(ACQUIRE), SYNC(SIGNAL), SYNC(SIGNAL), SYNC(SIGNAL)));
    finish(one);
    assert_clean(3);
    assert_int_equal(ledger.unseen.count, 1);
    judge_conclude(judge);
    assert_int_equal(ledger.unseen.count, 2);
}

static void a_cycle_of_waits_is_stuck(void **state)
{
    (void)state;
    share(SHARED_TIMELINE);
    enqueue(one, STEPS(SYNC(WAIT, .value = 1), SYNC(SIGNAL, .value = 2)));
    enqueue(other, STEPS(SYNC(WAIT, .value = 2), SYNC(SIGNAL, .value = 3)));
    assert_false(judge_is_stuck(judge, time_now));
    begin_finish(other);
    assert_false(judge_is_stuck(judge, time_now - 2));
    assert_true(judge_is_stuck(judge, time_now));
    assert_only(NEVER_SIGNALED);
}

static void a_signal_behind_a_user_event_is_not_stuck(void **state)
{
    (void)state;
    share(SHARED_BINARY);
    submit(one, (struct event){.flags = COMMAND_HELD, .resource = GATE},
           &(struct event){EVENT_SUBMIT});
    enqueue(one,
            STEPS({EVENT_AFTER, .object = GATE}, TOUCH(ACQUIRE), TOUCH(RELEASE), SYNC(SIGNAL)));
    enqueue(other, STEPS(SYNC(WAIT), TOUCH(ACQUIRE)));
    begin_finish(other);
    assert_false(judge_is_stuck(judge, time_now));
    tell(one, (struct event){EVENT_OPEN, .object = GATE, .time = ++time_now});
    assert_clean(3);
}

static void sides_may_hold_different_ranges(void **state)
{
    (void)state;
    share(SHARED_BINARY);
    enqueue(one, STEPS(TOUCH(ACQUIRE), {EVENT_RELEASE, .object = MEMORY, .begin = 16, .end = 32}));
    finish(one);
    enqueue(other, STEPS({EVENT_ACQUIRE, .object = MEMORY, .begin = 16, .end = 32}));
    enqueue(one, STEPS({EVENT_USE, .object = MEMORY, .begin = 32, .end = 64}));
    assert_clean(3);
    enqueue(one, STEPS({EVENT_USE, .object = MEMORY, .begin = 31, .end = 64}));
    assert_only(NOT_ACQUIRED);
}

static void a_write_stays_unreleased_when_its_process_exits(void **state)
{
    (void)state;
    share(SHARED_BINARY);
    enqueue(one, STEPS(TOUCH(ACQUIRE), TOUCH(USE)));
    tell(one, (struct event){EVENT_EXIT});
    judge_end_process(judge, one);
    enqueue(other, STEPS(TOUCH(ACQUIRE)));
    assert_only(NOT_RELEASED);
}

static void binary_signals_and_waits_alternate(void **state)
{
    (void)state;
    share(SHARED_BINARY);
    enqueue(one, STEPS(SYNC(SIGNAL), SYNC(SIGNAL)));
    assert_only(SIGNALED_TWICE);
    assert_string_equal(ledger.found.items[0].misuse,
                        "a binary semaphore that was already signaled was signaled again");
    ledger.found.count = 0;
    for (int i = 0; i < 3; i++)
        enqueue(other, STEPS(SYNC(WAIT)));
    assert_only(WAITED_TWICE);
}

static void a_timeline_rises(void **state)
{
    (void)state;
    share(SHARED_TIMELINE);
    enqueue(one, STEPS(SYNC(SIGNAL, .value = 5), SYNC(SIGNAL, .value = 5)));
    assert_only(TIMELINE_FALLS);
    assert_string_equal(ledger.found.items[0].misuse, "a timeline at 5 was signaled with 5");
}

static void a_timeline_rises_whatever_the_timing(void **state)
{
    (void)state;
    share(SHARED_TIMELINE);
    enqueue(one, STEPS(SYNC(SIGNAL, .value = 1), SYNC(SIGNAL, .value = 2)));
    enqueue(other, STEPS(SYNC(WAIT, .value = 2), SYNC(SIGNAL, .value = 3)));
    assert_clean(0);
    enqueue(one, STEPS(SYNC(SIGNAL, .value = 4)));
    assert_only(TIMELINE_FALLS);
}

static void what_is_discarded_is_written_before_it_is_read(void **state)
{
    (void)state;
    share(SHARED_BINARY);
    for (int writes = 1; writes >= 0; writes--) {
        enqueue(one, STEPS(TOUCH(ACQUIRE), TOUCH(USE), TOUCH(RELEASE)));
        finish(one);
        enqueue(other, STEPS(TOUCH(ACQUIRE, .flags = USE_DISCARDS),
                             TOUCH(USE, .flags = writes ? 0 : USE_READS),
                             TOUCH(USE, .flags = USE_READS), TOUCH(RELEASE)));
        finish(other);
        assert_int_equal(ledger.found.count, !writes);
    }
    assert_only(DISCARDED);
}

static void a_long_run_takes_no_more_memory(void **state)
{
    (void)state;
    share(SHARED_BINARY);
    size_t before = 0;
    enqueue(one, STEPS(SYNC(SIGNAL)));
    for (int frame = 0; frame < 20000; frame++) {
        if (frame == 100)
            before = mallinfo2().uordblks;
        enqueue(frame % 2 ? one : other,
                STEPS(SYNC(WAIT), TOUCH(ACQUIRE), TOUCH(USE), TOUCH(USE, .flags = USE_READS),
                      TOUCH(RELEASE), SYNC(SIGNAL)));
    }
    assert_clean(40000);
    assert_true(mallinfo2().uordblks < before + KiB(64));
}

/* A program that corrupts its memory may send anything. The sanitizers judge this one. */
static void any_events_are_survived(void **state)
{
    uint64_t found = 0;
    for (unsigned round = 0; round < 200; round++) {
        share(round % 2 ? SHARED_BINARY : SHARED_TIMELINE);
        for (int i = 0; i < 600; i++) {
            static const enum event_kind common[] = {EVENT_COMMAND, EVENT_SUBMIT, EVENT_SUBMIT};
            struct event event = {any_below(3)
                                      ? EVENT_AFTER + any_below(EVENT_SPEAK + 2 - EVENT_AFTER)
                                      : common[any_below(3)]};
            event.kind = any_below(100) ? event.kind : any_below(EVENT_COMMAND);
            event.flags = any_below(2) ? any_below(128) : 0;
            event.before = any_below(8);
            event.after = any_below(8);
            event.object = any_below(4);
            event.resource = any_below(4);
            event.value = any_below(3);
            event.begin = any_below(8);
            event.end = any_below(16);
            event.time = ++time_now;
            tell(any_below(2) ? one : other, event);
            if (any_below(50) == 0) {
                judge_catch_up(judge, time_now);
                judge_is_stuck(judge, time_now);
            }
        }
        found += ledger.found.count;
        stop(state);
        start(state);
    }
    assert_true(found > 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, stop)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_wait_may_come_before_its_signal),
        TEST(read_only_memory_is_shared_until_a_copy_writes_it),
        TEST(an_earlier_value_orders_nothing_later),
        TEST(a_host_wait_orders_only_what_is_submitted_after_it),
        TEST(a_signal_may_be_told_after_a_host_has_seen_it),
        TEST(a_wait_that_passes_with_no_signal_is_reported),
        TEST(another_api_may_signal_what_nobody_here_imported),
        TEST(a_cycle_of_waits_is_stuck),
        TEST(a_signal_behind_a_user_event_is_not_stuck),
        TEST(sides_may_hold_different_ranges),
        TEST(a_write_stays_unreleased_when_its_process_exits),
        TEST(binary_signals_and_waits_alternate),
        TEST(a_timeline_rises),
        TEST(a_timeline_rises_whatever_the_timing),
        TEST(what_is_discarded_is_written_before_it_is_read),
        TEST(a_long_run_takes_no_more_memory),
        TEST(any_events_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
