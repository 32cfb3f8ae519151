/* A worker that misbehaves costs one case, is named, and harms no later case. */
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tests/cli/harness.h"

/* Returns the record of the case that it cost. */
static const json_t *run_with(const char *mischief, int exit_status, const char *status)
{
    expect_status(exit_status,
                  "handoff run $CASE --repeat 3 --jobs 1 --timeout 10 --output out "
                  "--wrap 'mock-worker case %s'",
                  mischief);
    const json_t *records = case_records();
    expect_one_result_each(records, 3);
    assert_int_equal(count_status(records, "pass"), 2);
    assert_string_equal(text_field(json_array_get(records, 0), "status"), status);
    expect_output(" (Vulkan, pid ");
    return json_array_get(records, 0);
}

static void a_crash_is_named_with_its_signal_and_log(void **state)
{
    (void)state;
    run_with("crash", 1, "crash");
    expect_output("CRASH interop.vk-vk.");
    expect_output("SIGSEGV");
    expect_output("  rule   VK-");
    expect_output(" at the step ");
    expect_output("last words\n");
}

static void a_crash_is_seen_although_a_helper_holds_the_socket(void **state)
{
    (void)state;
    run_with("helper", 1, "crash");
    expect_output("SIGABRT");
}

static void a_hang_is_a_timeout(void **state)
{
    (void)state;
    run_with("hang", 1, "timeout");
}

static void an_exit_is_a_crash_even_with_status_zero(void **state)
{
    (void)state;
    run_with("exit", 1, "crash");
    expect_output("status 0");
}

static void a_flood_leaves_the_end_of_the_log(void **state)
{
    (void)state;
    const char *log = text_field(run_with("flood", 1, "crash"), "log");
    assert_in_range(strlen(log), 1, KiB(17));
    assert_non_null(strstr(log, "last words"));
    assert_in_range(strlen(output()), 1, KiB(8));
}

static void noise_is_not_a_reply(void **state)
{
    (void)state;
    run_with("noise", 1, "crash");
}

static void an_unknown_status_is_not_believed(void **state)
{
    (void)state;
    run_with("status", 1, "crash");
}

static void an_answer_of_another_type_is_not_believed(void **state)
{
    (void)state;
    run_with("answer", 1, "crash");
    expect_output("a malformed reply");
}

static void drivers_cannot_write_to_the_terminal(void **state)
{
    (void)state;
    run_with("escapes", 1, "fail");
    expect_output("reason \\033[2J");
    for (const char *byte = output(); *byte; byte++)
        assert_true(*byte == '\n' || (*byte >= ' ' && *byte <= '~'));
}

static void a_driver_that_crashes_the_probe_fails_the_run(void **state)
{
    (void)state;
    expect_status(1, "handoff run $CASE 'interop.cl-vk.buffer.opaque_fd.one_way*' --output out "
                     "--wrap 'mock-worker probe crash'");
    expect_output("a driver failed when asked for its devices");
    expect_output("log: ");
    expect_output("last words");

    expect_status(0, "tail -n 1 out/results.jsonl | grep '\"exit_status\":1'");
    expect_status(1, "handoff report out --junit junit.xml --html page.html");
    expect_output("cases in out could not run: the probe (");
    expect_status(
        0, "grep SIGSEGV junit.xml && grep SIGSEGV page.html && grep probed out/results.csv");
}

static void a_wrapper_that_does_not_exist_is_bad_usage(void **state)
{
    (void)state;
    expect_status(2, "handoff run $CASE --wrap no-such-wrapper");
    expect_output("no worker starts under --wrap 'no-such-wrapper'");
}

/* The wrapper is a shell that waits, so the hung worker is not the lane's own child. */
static void expect_clean_end_by(int signal_number)
{
    pid_t script = start_script("exec handoff run $CASE --repeat 100000 --jobs 2 --output out "
                                "--wrap 'sh -c \"\\\"\\$@\\\"; true\" sh mock-worker case hang'");
    assert_true(wait_for_lines(script, 4));
    kill(-script, signal_number);
    assert_int_equal(finish_script(script), -signal_number);
    expect_no_process_left();
    assert_int_equal(count_status(case_records(), "pass"), journal_lines() - 1);
}

static void ctrl_c_keeps_the_results_so_far(void **state)
{
    (void)state;
    expect_clean_end_by(SIGINT);
    expect_output("Vulkan producer");
    expect_output("add --resume");
}

static void nothing_outlives_sigkill(void **state)
{
    (void)state;
    expect_clean_end_by(SIGKILL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_crash_is_named_with_its_signal_and_log),
        PROGRAM_TEST(a_crash_is_seen_although_a_helper_holds_the_socket),
        PROGRAM_TEST(a_hang_is_a_timeout),
        PROGRAM_TEST(an_exit_is_a_crash_even_with_status_zero),
        PROGRAM_TEST(a_flood_leaves_the_end_of_the_log),
        PROGRAM_TEST(noise_is_not_a_reply),
        PROGRAM_TEST(an_unknown_status_is_not_believed),
        PROGRAM_TEST(an_answer_of_another_type_is_not_believed),
        PROGRAM_TEST(drivers_cannot_write_to_the_terminal),
        PROGRAM_TEST(a_driver_that_crashes_the_probe_fails_the_run),
        PROGRAM_TEST(a_wrapper_that_does_not_exist_is_bad_usage),
        PROGRAM_TEST(ctrl_c_keeps_the_results_so_far),
        PROGRAM_TEST(nothing_outlives_sigkill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
