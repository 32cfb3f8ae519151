/* Expectations, output folders and rerun commands, through the real program. */
#include <stdlib.h>
#include <string.h>

#include "tests/cli/harness.h"

#define CRASHING                                                                                   \
    "rm -rf out mischief; handoff run $CASE --output out --wrap 'mock-worker case crash' "

static void a_baseline_accepts_only_the_failure_that_it_names(void **state)
{
    (void)state;
    expect_status(1, CRASHING "|| { cp out/failures.csv baseline; exit 1; }");
    expect_status(0, "echo gone.case,Fail >>baseline;" CRASHING "--baseline baseline");
    expect_output("as the baseline expects");
    expect_output("gone.case");
    expect_status(1, "handoff run $CASE --baseline baseline");
    expect_output("PASS interop.");
    expect_status(1, "echo $CASE,Fail >baseline;" CRASHING "--baseline baseline");
}

static void a_flake_is_recorded_and_not_retried(void **state)
{
    (void)state;
    expect_status(0, "echo one_way >flakes;" CRASHING "--flakes flakes --repeat 2 --jobs 1");
    assert_int_equal(count_status(case_records(), "crash"), 1);
    expect_one_result_each(case_records(), 2);
}

static void a_required_case_may_not_skip(void **state)
{
    (void)state;
    expect_status(0, "handoff run $CASE --require '*'");
    expect_status(1, "VK_DRIVER_FILES=$PWD/none handoff run $CASE --require '*' --output out");
    expect_output("SKIP interop.");
    expect_status(1, "%s", text_field(json_array_get(case_records(), 0), "rerun"));
}

static void a_listed_skip_starts_no_worker(void **state)
{
    (void)state;
    expect_status(77, "echo one_way >skips;" CRASHING "--skips skips --repeat 2");
    assert_int_equal(count_status(case_records(), "skip"), 2);
    expect_status(0, "test ! -e mischief");
}

static void results_are_never_overwritten(void **state)
{
    (void)state;
    expect_status(0, "handoff run $CASE && cp -r handoff-results/1 first && handoff run $CASE");
    expect_output("results in handoff-results/2\n");
    expect_status(
        0, "handoff run $CASE --resume && test handoff-results/latest -ef handoff-results/2");
    expect_output("resuming  1 of 1");
    expect_status(2, "handoff run $CASE --output handoff-results/1");
    expect_status(2, "handoff run $CASE --output handoff-results/1 --resume --repeat 2");
    expect_status(0, "diff -r first handoff-results/1");
}

/* The reason holds a pid, and after it the data that was read, which depends on the seed. */
static char *reason_after_pid(const json_t *record)
{
    const char *pid = strstr(text_field(record, "reason"), "pid ");
    assert_non_null(pid);
    return strdup(strchr(pid, ')'));
}

static void a_pasted_rerun_command_repeats_the_failure(void **state)
{
    (void)state;
    expect_status(1, "name=$(handoff list 'interop.vk-cl.buffer.opaque_fd.one_way*' | sed -n 1p);"
                     "handoff run $name --reference --fault cl_import_displaced --output out "
                     "--repeat 2 --jobs 1 --wrap $'env \"A=it\\'s \\e $(touch x)\"'");
    const json_t *record = json_array_get(case_records(), 1);
    char *first = reason_after_pid(record);
    expect_output("\n  steps  ");
    expect_output(text_field(json_array_get(case_records(), 0), "rerun"));
    const char *rerun = text_field(json_array_get(case_records(), 1), "rerun");

    expect_status(1, "rm -rf out; %s --jobs 1 --output out", rerun);
    record = json_array_get(case_records(), 1);
    char *second = reason_after_pid(record);
    assert_string_equal(first, second);
    expect_output("--wrap $'env \"A=it\\047s \\033 $(touch x)\"'");
    free(first);
    free(second);
}

static void a_failure_that_needs_a_warm_worker_says_how_to_repeat_it(void **state)
{
    (void)state;
    const char *run = "handoff run 'interop.vk-cl.buffer.opaque_fd.one_way.*' --reference "
                      "--fault cl_import_stale_sometimes --repeat 30 --jobs 1 --seed 5";
    expect_status(1, "%s --output out >first", run);
    expect_status(1, "%s >second", run);
    expect_status(0,
                  "grep ^FAIL first >failed && grep ^FAIL second | cmp - failed && cat first &&"
                  "handoff report out --junit junit.xml --html page.html;"
                  "grep -q 'of a warm worker' junit.xml && grep -q 'of a warm worker' page.html");
    expect_output("if the rerun passes, repeat the whole run with --seed 5\n");

    expect_status(1, CRASHING);
    expect_no_output("  hint   ");
}

static void a_picture_reaches_the_results_whole(void **state)
{
    (void)state;
    expect_status(1, "handoff run 'interop.vk-cl.image.opaque_fd.one_way*' --fraction 1000 "
                     "--reference --fault cl_import_shares_nothing --output out");
    const json_t *picture = json_object_get(json_array_get(case_records(), 0), "picture");
    size_t digits = integer_field(picture, "width") * integer_field(picture, "height") * 6;
    assert_true(digits > KiB(4));
    assert_int_equal(strlen(text_field(picture, "expected")), digits);
    assert_int_equal(strlen(text_field(picture, "actual")), digits);
}

static void a_terminal_gets_progress_instead_of_a_line_for_each_pass(void **state)
{
    (void)state;
    expect_status(0, "TERM=xterm script -qec 'handoff run $CASE --repeat 2' /dev/null </dev/null");
    expect_output("\r2 of 2: 2 pass");
    expect_no_output("pass interop.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_baseline_accepts_only_the_failure_that_it_names),
        PROGRAM_TEST(a_flake_is_recorded_and_not_retried),
        PROGRAM_TEST(a_required_case_may_not_skip),
        PROGRAM_TEST(a_listed_skip_starts_no_worker),
        PROGRAM_TEST(results_are_never_overwritten),
        PROGRAM_TEST(a_pasted_rerun_command_repeats_the_failure),
        PROGRAM_TEST(a_failure_that_needs_a_warm_worker_says_how_to_repeat_it),
        PROGRAM_TEST(a_picture_reaches_the_results_whole),
        PROGRAM_TEST(a_terminal_gets_progress_instead_of_a_line_for_each_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
