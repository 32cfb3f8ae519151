#include <bsd/string.h>
#include <unistd.h>

#include "tests/shared/support.h"

static char trace[64];

static void note(void *text)
{
    strlcat(trace, text, sizeof trace);
}

static void end_as(void *outcome)
{
    const struct outcome *wanted = outcome;
    if (wanted->status == STATUS_WARN)
        advise("%s", wanted->reason);
    else if (wanted->status != STATUS_PASS)
        end_case(wanted->status, "%s", wanted->reason);
}

static struct outcome outcome_of(void (*body)(void *), void *argument)
{
    struct outcome outcome = {0};
    trace[0] = '\0';
    attempt(body, argument, &outcome);
    run_cleanups(&outcome);
    return outcome;
}

static void a_later_outcome_replaces_only_a_milder_one(void **state)
{
    (void)state;
    /* A row for each earlier status and a column for each later one. L: the later is kept. */
    static const char *const kept[STATUS_COUNT] = {
        [STATUS_PASS] = ".LLLLLL",         [STATUS_FAIL] = ".......", [STATUS_CRASH] = ".......",
        [STATUS_TIMEOUT] = ".......",      [STATUS_SKIP] = ".LLL...", [STATUS_WARN] = ".LLL..L",
        [STATUS_INCONCLUSIVE] = ".LLL...",
    };
    for (enum status first = 0; first < STATUS_COUNT; first++) {
        for (enum status second = 0; second < STATUS_COUNT; second++) {
            struct outcome earlier = {first, .reason = "earlier"};
            struct outcome later = {second, .reason = "later"}, outcome = {0};
            attempt(end_as, &earlier, &outcome);
            assert_int_equal(attempt(end_as, &later, &outcome),
                             second == STATUS_PASS || second == STATUS_WARN);
            const struct outcome *winner = kept[first][second] == 'L' ? &later : &earlier;
            assert_int_equal(outcome.status, winner->status);
            assert_string_equal(outcome.reason, winner->status ? winner->reason : "");
        }
    }
}

static void remark_around(void *outcome)
{
    remark("first");
    end_as(outcome);
    remark("latest");
}

static void a_remark_is_the_reason_of_a_pass_only(void **state)
{
    (void)state;
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        struct outcome outcome = outcome_of(remark_around, &(struct outcome){status, 0, "other"});
        assert_int_equal(outcome.status, status);
        assert_string_equal(outcome.reason, status == STATUS_PASS ? "latest" : "other");
    }
}

static void defer_then_end(void *outcome)
{
    defer(note, "1");
    defer(note, "2");
    defer(note, "3");
    end_as(outcome);
    note("end ");
}

static void cleanups_run_once_and_in_reverse_however_the_case_ends(void **state)
{
    (void)state;
    for (enum status status = 0; status < STATUS_COUNT; status++) {
        struct outcome outcome = outcome_of(defer_then_end, &(struct outcome){status});
        run_cleanups(&outcome);
        assert_int_equal(outcome.status, status);
        assert_string_equal(trace,
                            status == STATUS_PASS || status == STATUS_WARN ? "end 321" : "321");
    }
}

static void defer_a_failing_cleanup(void *unused)
{
    (void)unused;
    static struct outcome failure = {STATUS_FAIL, .reason = "in a cleanup"};
    defer(note, " first");
    defer(defer_then_end, &failure);
    skip_case("absent");
}

static void a_cleanup_may_defer_and_fail_without_stopping_the_rest(void **state)
{
    (void)state;
    struct outcome outcome = outcome_of(defer_a_failing_cleanup, NULL);
    assert_int_equal(outcome.status, STATUS_FAIL);
    assert_string_equal(outcome.reason, "in a cleanup");
    assert_string_equal(trace, "321 first");
}

static void attempt_twice_then_give_up(void *inner)
{
    assert_true(attempt(note, "inner ", inner));
    assert_false(attempt(end_as, &(struct outcome){STATUS_CRASH, .reason = "inner"}, inner));
    note("outer");
    inconclusive("outer");
}

static void an_inner_attempt_keeps_its_ending_to_itself(void **state)
{
    (void)state;
    struct outcome inner = {0};
    struct outcome outer = outcome_of(attempt_twice_then_give_up, &inner);
    assert_int_equal(inner.status, STATUS_CRASH);
    assert_int_equal(outer.status, STATUS_INCONCLUSIVE);
    assert_string_equal(trace, "inner outer");
}

static void check_count(void *argument)
{
    int count = *(int *)argument;
    CHECK(count > 0);
    CHECK_EQ(count, 2 + 2);
    SYSTEM_OK(close(-1));
}

static void checks_say_what_they_saw_and_whose_fault_it_is(void **state)
{
    (void)state;
    static const struct {
        int count;
        bool ours;
        const char *reason;
    } trials[] = {
        {0, false, "expected count > 0"},
        {16, false, "count is 16 (0x10), expected 2 + 2, which is 4"},
        {4, true, "close: Bad file descriptor"},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        struct outcome outcome = outcome_of(check_count, &(int){trials[i].count});
        assert_int_equal(outcome.status, STATUS_FAIL);
        assert_int_equal(outcome.suite_error, trials[i].ours);
        assert_string_equal(outcome.reason, trials[i].reason);
    }
}

static void fail_at_length(void *unused)
{
    (void)unused;
    note_call(case_printf("%5000s", "call"));
    fail_case("%5000s", "reason");
}

static void long_reasons_and_calls_are_cut(void **state)
{
    (void)state;
    struct call_note note;
    record_calls_in(&note);
    struct outcome outcome = outcome_of(fail_at_length, NULL);
    record_calls_in(NULL);
    assert_int_equal(strlen(outcome.reason), sizeof outcome.reason - 1);
    assert_int_equal(strlen(note.text), sizeof note.text - 1);
}

static void the_driver_function_is_found_in_a_call(void **state)
{
    (void)state;
    static const char *const calls[][2] = {
        {"clFinish(queue)", "clFinish"},
        {"clone->khr.vkGetFenceFdKHR(device, &info, &fd)", "vkGetFenceFdKHR"},
        {"CL_KHR(step, clRetainSemaphoreKHR)(object)", "clRetainSemaphoreKHR"},
        {"vkFreeMemory", "vkFreeMemory"},
        {"close(fd)", "close"},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_string_equal(called_function(calls[i][0]), calls[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(a_later_outcome_replaces_only_a_milder_one),
        COUNTED_TEST(a_remark_is_the_reason_of_a_pass_only),
        COUNTED_TEST(cleanups_run_once_and_in_reverse_however_the_case_ends),
        COUNTED_TEST(a_cleanup_may_defer_and_fail_without_stopping_the_rest),
        COUNTED_TEST(an_inner_attempt_keeps_its_ending_to_itself),
        COUNTED_TEST(checks_say_what_they_saw_and_whose_fault_it_is),
        COUNTED_TEST(long_reasons_and_calls_are_cut),
        COUNTED_TEST(the_driver_function_is_found_in_a_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
