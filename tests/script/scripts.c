#include "ipc/protocol.h"
#include "tests/script/simulation.h"
#include "tests/shared/support.h"

static void race_a_signal(struct builder *b)
{
    struct link *ready = share_semaphore(b);

    start_race(b->producer, b->consumer);
    signal_link(b->producer, ready);
    wait_link(b->consumer, ready);
    expect_held_back(b->consumer);
}

static void expect_verdict(struct driver driver, enum status status, const char *reason)
{
    struct outcome outcome = simulate(race_a_signal, driver);
    if (outcome.status != status || outcome.suite_error)
        fail_msg("%s instead of %s with a status delay of %g s, a wait cost of %g s and a hiccup "
                 "of %g s: %s",
                 status_names[outcome.status], status_names[status], driver.status_delay,
                 driver.wait_cost, driver.hiccup, outcome.reason);
    expect_part(outcome.reason, reason);
}

/* From a microsecond to 50 ms, with as many short ones as long ones. */
static double any_delay(void)
{
    return (double)(1 + any_below(50000 >> any_below(8))) / 1e6;
}

static void a_waiter_that_waits_passes_after_a_short_stall(void **state)
{
    (void)state;
    for (int blocks = 0; blocks < 2; blocks++) {
        expect_verdict((struct driver){.blocks_in_wait = blocks}, STATUS_PASS, "");
        assert_true(simulated_traffic().longest_stall < 20e-3);
    }
}

static void a_late_status_or_a_slow_wait_is_no_fault(void **state)
{
    (void)state;
    for (int trial = 0; trial < 500; trial++) {
        expect_verdict((struct driver){.status_delay = any_delay()}, STATUS_PASS, "");
        expect_verdict((struct driver){.blocks_in_wait = trial % 2,
                                       .status_delay = any_delay(),
                                       .wait_cost = any_delay(),
                                       .hiccup = any_delay()},
                       STATUS_PASS, "");
    }
}

static void a_waiter_that_never_waits_fails(void **state)
{
    (void)state;
    expect_verdict((struct driver){.ignores_waits = true}, STATUS_FAIL,
                   "consumer (Vulkan, pid 0) did not wait");
    for (int trial = 0; trial < 500; trial++)
        expect_verdict((struct driver){.ignores_waits = true, .status_delay = any_delay()},
                       STATUS_FAIL, "did not wait");
}

static void a_delay_does_not_pass_for_a_wait(void **state)
{
    (void)state;
    for (int trial = 0; trial < 500; trial++) {
        expect_verdict((struct driver){.ignores_waits = true, .hiccup = any_delay()}, STATUS_FAIL,
                       "did not wait");
        expect_verdict((struct driver){.ignores_waits = true, .wait_cost = any_delay()},
                       STATUS_FAIL, "did not wait");
    }
}

static void a_race_that_cannot_be_seen_is_inconclusive(void **state)
{
    (void)state;
    for (int ignores = 0; ignores < 2; ignores++) {
        expect_verdict((struct driver){.ignores_waits = ignores, .skips_stalls = true},
                       STATUS_INCONCLUSIVE, "even with a stall of 1024 ms");
        expect_verdict((struct driver){.ignores_waits = ignores, .runs_one_at_a_time = true},
                       STATUS_INCONCLUSIVE, "could not overtake the stall");
    }
}

static void race_a_frame(struct builder *b)
{
    struct link *ready = share_semaphore(b);
    struct memory *frame = share_buffer(b, KiB(4));

    start_race(b->producer, b->consumer);
    write_pattern(b->producer, frame);
    hand_over(b->producer, frame, ready);
    take_over(b->consumer, frame, ready);
    expect_content(b->consumer, frame);
}

static void one_run_suffices_only_for_a_read_submitted_during_the_stall(void **state)
{
    (void)state;
    for (int blocks = 0; blocks < 2; blocks++) {
        struct outcome outcome = simulate(race_a_frame, (struct driver){.blocks_in_wait = blocks});
        assert_int_equal(outcome.status, STATUS_PASS);
        assert_float_equal(simulated_traffic().longest_stall, blocks ? 16e-3 : 8e-3, 1e-6);
    }
}

static void race_an_older_frame(struct builder *b)
{
    struct link *ready = share_semaphore(b);
    struct memory *frame = share_buffer(b, KiB(4));

    write_pattern(b->producer, frame);
    start_race(b->producer, b->consumer);
    hand_over(b->producer, frame, ready);
    take_over(b->consumer, frame, ready);
    expect_content(b->consumer, frame);
}

static void data_from_before_the_stall_proves_nothing(void **state)
{
    (void)state;
    assert_int_equal(simulate(race_an_older_frame, (struct driver){0}).status, STATUS_PASS);
    assert_float_equal(simulated_traffic().longest_stall, 16e-3, 1e-6);
}

static void wait_after_the_stall(struct builder *b)
{
    struct link *ready = share_semaphore(b);

    start_race(b->producer, b->consumer);
    signal_link(b->producer, ready);
    finish(b->producer);
    wait_link(b->consumer, ready);
    expect_held_back(b->consumer);
}

static void a_signaller_that_sits_out_its_stall_is_inconclusive(void **state)
{
    (void)state;
    struct outcome outcome = simulate(wait_after_the_stall, (struct driver){0});
    assert_int_equal(outcome.status, STATUS_INCONCLUSIVE);
    expect_part(outcome.reason, "blocks until its stall is over");
}

static void forget_the_wait(struct builder *b)
{
    start_race(b->producer, b->consumer);
    expect_held_back(b->consumer);
}

static void forget_the_verdict(struct builder *b)
{
    start_race(b->producer, b->consumer);
}

static void half_a_race_is_the_fault_of_the_script(void **state)
{
    (void)state;
    assert_true(simulate(forget_the_wait, (struct driver){0}).suite_error);
    assert_true(simulate(forget_the_verdict, (struct driver){0}).suite_error);
}

static void make_a_remark(struct builder *b)
{
    remark("noted");
    finish(b->producer);
}

static void a_remark_of_the_script_reaches_the_result(void **state)
{
    (void)state;
    struct outcome outcome = simulate(make_a_remark, (struct driver){0});
    assert_int_equal(outcome.status, STATUS_PASS);
    assert_string_equal(outcome.reason, "noted");
}

static size_t finishes;

static void finish_many_times(struct builder *b)
{
    for (size_t i = 0; i < finishes; i++)
        finish(b->producer);
}

static void steps_of_one_process_share_messages_and_none_is_lost(void **state)
{
    (void)state;
    finishes = 1;
    simulate(finish_many_times, (struct driver){0});
    struct traffic least = simulated_traffic();
    for (; finishes < 200; finishes++) {
        assert_int_equal(simulate(finish_many_times, (struct driver){0}).status, STATUS_PASS);
        assert_int_equal(simulated_traffic().steps, least.steps + finishes - 1);
        assert_int_equal(simulated_traffic().messages,
                         least.messages + (finishes - 1) / BATCH_LIMIT);
    }
}

/* Returns the consumer's fence, once it has seen only the timeline of the same command. */
static struct sync *fence_after_timeline(struct builder *b)
{
    struct link *links[] = {
        share_link_as(b->producer, b->consumer,
                      (struct sync_spec){OBJECT_TIMELINE, HANDLE_OPAQUE_FD}),
        share_link_as(b->producer, b->consumer, (struct sync_spec){OBJECT_FENCE, HANDLE_OPAQUE_FD}),
    };
    signal_links(b->producer, links, COUNT_OF(links));
    host_wait(links[0]->far, 0);
    return links[1]->far;
}

static void query_listed_fence(struct builder *b)
{
    expect_state(fence_after_timeline(b));
}

static void try_listed_fence(struct builder *b)
{
    try_wait(fence_after_timeline(b), 0, 0);
}

static void reset_listed_fence(struct builder *b)
{
    struct sync *fence = fence_after_timeline(b);

    reset_fence(fence);
    finish(b->producer);
    expect_state(fence);
}

static void the_signals_of_one_command_need_not_end_together(void **state)
{
    (void)state;
    void (*const scripts[])(struct builder *) = {query_listed_fence, try_listed_fence,
                                                 reset_listed_fence};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        struct outcome outcome = simulate(scripts[i], (struct driver){.list_lag = 1e-3});
        if (outcome.status != STATUS_PASS)
            fail_msg("script %zu: %s", i, outcome.reason);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(a_waiter_that_waits_passes_after_a_short_stall),
        COUNTED_TEST(a_late_status_or_a_slow_wait_is_no_fault),
        COUNTED_TEST(a_waiter_that_never_waits_fails),
        COUNTED_TEST(a_delay_does_not_pass_for_a_wait),
        COUNTED_TEST(a_race_that_cannot_be_seen_is_inconclusive),
        COUNTED_TEST(one_run_suffices_only_for_a_read_submitted_during_the_stall),
        COUNTED_TEST(data_from_before_the_stall_proves_nothing),
        COUNTED_TEST(a_signaller_that_sits_out_its_stall_is_inconclusive),
        COUNTED_TEST(half_a_race_is_the_fault_of_the_script),
        COUNTED_TEST(a_remark_of_the_script_reaches_the_result),
        COUNTED_TEST(the_signals_of_one_command_need_not_end_together),
        COUNTED_TEST(steps_of_one_process_share_messages_and_none_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
