/* Time in which a run was not let run is never held against a driver. */
#include "tests/cli/harness.h"

#define RUN(mischief)                                                                              \
    "handoff run $CASE --jobs 1 --timeout 5 --output out --wrap 'mock-worker case " mischief "'"

/* As a batch system does it, one process at a time, and so that each sees its children stopped. */
#define SUSPEND_FOR(seconds)                                                                       \
    " & run=$!; until [ -e mischief ]; do sleep 0.01; done;"                                       \
    "children() { grep -ls \"^PPid:.$1$\" /proc/[0-9]*/status | cut -d/ -f3; };"                   \
    "lane=$(children $run); workers=$(children $lane);"                                            \
    "kill -STOP $workers $lane; sleep 0.3; kill -STOP $run; sleep " #seconds ";"                   \
    "kill -CONT $run; sleep 0.3; kill -CONT $lane; sleep 0.3; kill -CONT $workers;"                \
    "touch go; wait $run"

static void a_suspension_longer_than_the_timeout_costs_nothing(void **state)
{
    (void)state;
    expect_status(0, RUN("late") SUSPEND_FOR(5));
    expect_output("1 pass");
}

static void a_hang_is_the_drivers_despite_a_suspension(void **state)
{
    (void)state;
    expect_status(1, RUN("hang") SUSPEND_FOR(0));
    expect_output("hung for 5 s");
}

static void a_failure_across_a_suspension_is_not_the_drivers(void **state)
{
    (void)state;
    expect_status(2, RUN("slow") SUSPEND_FOR(0));
    expect_output("waited in vain; the run was suspended");
}

static void a_worker_that_stays_stopped_is_not_a_hung_driver(void **state)
{
    (void)state;
    expect_status(2, RUN("stop"));
    expect_output("something stopped the worker");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_suspension_longer_than_the_timeout_costs_nothing),
        PROGRAM_TEST(a_hang_is_the_drivers_despite_a_suspension),
        PROGRAM_TEST(a_failure_across_a_suspension_is_not_the_drivers),
        PROGRAM_TEST(a_worker_that_stays_stopped_is_not_a_hung_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
