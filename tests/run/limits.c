/* Runs that end: --max-fails, --time-limit, and drivers or scripts that never return. */
#include <string.h>
#include <unistd.h>

#include "orchestrator/run/lanes.h"
#include "tests/cli/harness.h"

#define FAILING                                                                                    \
    "handoff run interop.vk-cl.buffer.opaque_fd.one_way.producer_exports --reference "             \
    "--fault cl_import_displaced --jobs 1 --output out --resume --repeat 3 "

static void max_fails_stops_a_run_that_can_go_on(void **state)
{
    (void)state;
    expect_status(1, FAILING "--max-fails 2");
    expect_output("stopped by --max-fails");
    expect_one_result_each(case_records(), 2);
    expect_status(1, "handoff report out");
    expect_output("did not finish: it holds 2 of 3");

    expect_status(1, FAILING "--max-fails 1");
    expect_no_output("stopped by");
    expect_one_result_each(case_records(), 3);
    expect_status(0, "tail -n 1 out/results.jsonl | grep '\"type\":\"end\"'");
}

static void known_failures_do_not_count(void **state)
{
    (void)state;
    expect_status(0, "echo one_way >flakes;" FAILING "--max-fails 1 --flakes flakes");
    expect_one_result_each(case_records(), 3);
}

static void a_time_limit_ends_a_hang_and_blames_nobody(void **state)
{
    (void)state;
    const char *run = "handoff run $CASE --output out --resume --timeout 9999 "
                      "--wrap 'mock-worker case hang'";
    expect_status(1, "%s --time-limit 1", run);
    expect_output("stopped by --time-limit");
    expect_output("0 of 1 results");
    expect_status(0, "touch mischief; %s --time-limit 9999", run);
    expect_status(2, "%s --time-limit soon", run);
}

static void doctor_gives_up_on_a_driver_that_only_hangs(void **state)
{
    (void)state;
    expect_status(1, "handoff doctor --reference --timeout 3 --consumer-wrap 'mock-worker opencl "
                     "hang' >printed 2>&1; status=$?; cat printed; exit $status");
    expect_output("giving up on it");
    expect_output("given up");
    expect_output("Vulkan to Vulkan: buffer by opaque_fd");
    expect_status(0, "test $(grep -c 'OpenCL hung in' printed) = 2");
    expect_status(0, "sed '/hung in/q' printed | grep 'Vulkan 0'");
}

static void spin(struct builder *builder)
{
    (void)builder;
    for (;;)
        pause();
}

static bool keep_record(const struct test_case *test, json_t *record, void *records)
{
    (void)test;
    return json_array_append(records, record) == 0;
}

static void a_script_that_hangs_costs_its_lane(void **state)
{
    (void)state;
    const struct test_case stuck = {"stuck", "", "", "",
                                    .scenario = &(struct scenario){.run = spin}};
    struct end end = {0};
    struct machine machine = {.settings.timeout = 0.1};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        machine.ends.of[side][API_OPENCL] = &end;
    json_t *records = json_array();
    run_plan(&(struct plan){(const struct test_case *[]){&stuck}, 1, 1}, &machine,
             &(struct options){.jobs = 1}, keep_record, records);

    const json_t *record = json_array_get(records, 0);
    assert_non_null(strstr(text_field(record, "reason"), "own lane hung"));
    assert_true(json_is_true(json_object_get(record, "suite_error")));
    json_decref(records);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(max_fails_stops_a_run_that_can_go_on),
        PROGRAM_TEST(known_failures_do_not_count),
        PROGRAM_TEST(a_time_limit_ends_a_hang_and_blames_nobody),
        PROGRAM_TEST(doctor_gives_up_on_a_driver_that_only_hangs),
        PROGRAM_TEST(a_script_that_hangs_costs_its_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
