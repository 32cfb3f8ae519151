#include "shared/race/judge.h"
#include "tests/shared/support.h"

/* The waiter's work is submitted early, and ends just after the stall. */
static struct race_observation held(double stall)
{
    return (struct race_observation){.stall = stall,
                                     .control = 0.5e-3,
                                     .control_overtook = true,
                                     .waited = 1e-3,
                                     .finished = stall + 0.5e-3,
                                     .at_wait = STALL_RUNNING,
                                     .pending_after_submission = true};
}

static struct race_observation leading(double stall, double lead)
{
    struct race_observation seen = held(stall);
    seen.finished = 2e-3;
    seen.pending_at_finish = true;
    seen.lead = lead;
    return seen;
}

static enum race_finding judge(struct race_history *history, struct race_observation seen)
{
    return judge_race(history, &seen);
}

static enum race_finding judge_alone(struct race_observation seen)
{
    return judge(&(struct race_history){0}, seen);
}

static void a_delay_is_proof_once_it_has_grown(void **state)
{
    (void)state;
    struct race_history history = {0};
    assert_int_equal(judge(&history, held(8e-3)), RACE_DELAY_UNCONFIRMED);
    assert_int_equal(judge(&history, held(9e-3)), RACE_DELAY_UNCONFIRMED);
    struct race_observation other = held(18e-3);
    other.race = 1;
    assert_int_equal(judge(&history, other), RACE_DELAY_UNCONFIRMED);
    assert_int_equal(judge(&history, held(18e-3)), RACE_HELD);
}

static void an_unfair_run_is_no_measure_for_the_next(void **state)
{
    (void)state;
    struct race_history history = {0};
    struct race_observation unfair = held(16e-3);
    unfair.control_overtook = false;
    judge(&history, held(8e-3));
    assert_int_equal(judge(&history, unfair), RACE_CONTROL_LATE);
    assert_int_equal(judge(&history, held(32e-3)), RACE_DELAY_UNCONFIRMED);
}

static void data_is_proof_only_if_read_during_the_stall_and_no_run_led(void **state)
{
    (void)state;
    struct race_observation seen = held(8e-3);
    seen.reads_stalled_write = true;
    assert_int_equal(judge_alone(seen), RACE_HELD);
    assert_int_equal(judge(&(struct race_history){.leads = 1}, seen), RACE_DELAY_UNCONFIRMED);
    seen.pending_after_submission = false;
    assert_int_equal(judge_alone(seen), RACE_DELAY_UNCONFIRMED);
}

static void a_certain_status_decides_in_one_run(void **state)
{
    (void)state;
    struct race_observation seen = held(8e-3);
    seen.pending_is_certain = true;
    assert_int_equal(judge_alone(seen), RACE_HELD);
    seen.pending_at_finish = true;
    seen.finished = seen.stall / 4;
    assert_int_equal(judge_alone(seen), RACE_OVERTAKEN);
}

static void a_waiter_that_took_the_whole_stall_is_convicted_only_by_a_gate(void **state)
{
    (void)state;
    struct race_observation seen = held(8e-3);
    seen.pending_is_certain = seen.pending_at_finish = true;
    seen.finished = 2 * seen.stall;
    assert_int_equal(judge_alone(seen), RACE_LEAD_UNCONFIRMED);
    seen.gated = true;
    assert_int_equal(judge_alone(seen), RACE_OVERTAKEN);
}

static void only_a_lead_that_recurs_and_grows_is_a_fault(void **state)
{
    (void)state;
    struct race_history growing = {0}, fixed = {0}, slow = {0};
    for (int run = 0; run < 3; run++) {
        double stall = 8e-3 * (1 << run);
        struct race_observation seen = leading(stall, stall - 2e-3);
        assert_int_equal(judge(&growing, seen), run < 2 ? RACE_LEAD_UNCONFIRMED : RACE_OVERTAKEN);
        assert_int_equal(judge(&fixed, leading(stall, 5e-3)), RACE_LEAD_UNCONFIRMED);
        seen.finished = stall;
        assert_int_equal(judge(&slow, seen), RACE_LEAD_UNCONFIRMED);
    }
}

static void no_proof_outweighs_an_unfair_start(void **state)
{
    (void)state;
    struct race_observation proof = held(8e-3);
    proof.pending_is_certain = proof.reads_stalled_write = true;
    struct race_observation seen[] = {proof, proof, proof, proof, proof, proof};
    seen[0].control_overtook = false;
    seen[1].at_wait = STALL_ENDING;
    seen[2].at_wait = STALL_OVER;
    seen[3].waited = 7.6e-3;
    seen[4].waited = 7.2e-3;
    seen[4].finished = 1;
    seen[4].pending_after_submission = false;
    seen[5].blocked_after_wait = true;
    const enum race_finding findings[] = {RACE_CONTROL_LATE, RACE_WAIT_LATE, RACE_WAIT_LATE,
                                          RACE_WAIT_LATE,    RACE_WAIT_LATE, RACE_WAITER_BLOCKED};
    for (size_t i = 0; i < COUNT_OF(seen); i++)
        assert_int_equal(judge_alone(seen[i]), findings[i]);
}

static void blocked_signals_are_counted_in_a_row_for_each_race(void **state)
{
    (void)state;
    struct race_history history = {0};
    struct race_observation seen = held(8e-3);
    seen.at_wait = STALL_OVER;
    seen.waited = 8e-3;
    struct race_observation other = held(8e-3);
    other.race = 1;
    for (unsigned run = 1; run <= 3; run++) {
        assert_int_equal(judge(&history, seen), RACE_SIGNAL_BLOCKED);
        judge(&history, other);
        assert_int_equal(history.blocks, run);
    }
    judge(&history, held(8e-3));
    assert_int_equal(history.blocks, 0);
}

static void every_doubt_has_a_reason(void **state)
{
    (void)state;
    assert_null(race_doubt(RACE_HELD));
    assert_null(race_doubt(RACE_OVERTAKEN));
    for (enum race_finding doubt = RACE_CONTROL_LATE; doubt <= RACE_DELAY_UNCONFIRMED; doubt++)
        assert_non_null(race_doubt(doubt));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(a_delay_is_proof_once_it_has_grown),
        COUNTED_TEST(an_unfair_run_is_no_measure_for_the_next),
        COUNTED_TEST(data_is_proof_only_if_read_during_the_stall_and_no_run_led),
        COUNTED_TEST(a_certain_status_decides_in_one_run),
        COUNTED_TEST(a_waiter_that_took_the_whole_stall_is_convicted_only_by_a_gate),
        COUNTED_TEST(only_a_lead_that_recurs_and_grows_is_a_fault),
        COUNTED_TEST(no_proof_outweighs_an_unfair_start),
        COUNTED_TEST(blocked_signals_are_counted_in_a_row_for_each_race),
        COUNTED_TEST(every_doubt_has_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
