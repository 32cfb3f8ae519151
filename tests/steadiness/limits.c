/* A machine that runs out of something gives a clear outcome, and never blames the driver. */
#include <stdlib.h>
#include <string.h>

#include "tests/cli/harness.h"

#define RUN "handoff run $CASE --repeat 20 --jobs 2 --output out"

static void expect_resume_completes(void)
{
    expect_status(0, RUN " --resume");
    expect_one_result_each(case_records(), 20);
}

static void a_low_descriptor_limit_is_named(void **state)
{
    (void)state;
    int status = -1, refusals = 0;
    for (int limit = 8; status != 0; limit += getenv("HANDOFF_TEST_LONG") ? 1 : 3) {
        assert_in_range(limit, 0, 64);
        status = finish_script(start_script("ulimit -n %d; handoff run $CASE", limit));
        if (status != 0 && (status != 2 || !strstr(output(), "ulimit")))
            fail_msg("with %d descriptors it ended with %d: %s", limit, status, output());
        refusals += status == 2;
    }
    assert_int_not_equal(refusals, 0);
}

/* The limit on file size stands in for the disk. The wrapper lifts it for the workers. */
static void a_full_disk_stops_the_run_and_loses_nothing(void **state)
{
    (void)state;
    expect_status(2, "(ulimit -Sf 60; exec handoff run $CASE --repeat 400 --output out "
                     "--wrap 'prlimit --fsize=unlimited') | tail");
    expect_output("cannot write out/results.jsonl");
    expect_output("add --resume");
    expect_status(0, "handoff run $CASE --repeat 400 --output out --resume");
    expect_one_result_each(case_records(), 400);
}

static void a_closed_output_pipe_stops_the_run_and_loses_nothing(void **state)
{
    (void)state;
    expect_status(2, "exec {closed}> >(true); wait $!;" RUN " >&$closed");
    expect_output("could not write to standard output");
    expect_resume_completes();
}

static void closed_standard_streams_do_not_end_up_in_the_results(void **state)
{
    (void)state;
    expect_status(0, RUN " <&- >&- 2>&-");
    expect_one_result_each(case_records(), 20);
}

/* AddressSanitizer cannot start under ulimit -v, but has a limit of its own. */
#ifdef __SANITIZE_ADDRESS__
#define LITTLE_MEMORY "ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=20 "
#else
#define LITTLE_MEMORY "ulimit -d 50000; "
#endif

static void a_lack_of_memory_is_not_called_bad_input(void **state)
{
    (void)state;
    expect_status(
        0, "handoff run $CASE --output whole && mkdir out && { head -n 1 whole/*.jsonl;"
           "printf '{\"padding\":['; yes 0, | head -n 3000000 | tr -d '\\n'; printf '0],';"
           "tail -n +2 whole/*.jsonl | tail -c +2; } >out/results.jsonl; handoff report out");
    expect_status(2, LITTLE_MEMORY "handoff report out");
    expect_output("no host memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_low_descriptor_limit_is_named),
        PROGRAM_TEST(a_full_disk_stops_the_run_and_loses_nothing),
        PROGRAM_TEST(a_lack_of_memory_is_not_called_bad_input),
        PROGRAM_TEST(a_closed_output_pipe_stops_the_run_and_loses_nothing),
        PROGRAM_TEST(closed_standard_streams_do_not_end_up_in_the_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
