/* A crash or hang in a driver's teardown or exit handler is seen, and is named for what it is. */
#include "tests/cli/harness.h"

#define SHARED "interop.vk-cl.buffer.opaque_fd.exit"

/* Of the case that tears down, and of the one that leaves its objects alive. */
static void expect_statuses(const char *torn_down, const char *objects_alive)
{
    const json_t *records = case_records();
    assert_int_equal(json_array_size(records), 2);
    assert_int_equal(count_status(records, torn_down), 1);
    assert_int_equal(count_status(records, objects_alive), 1);
}

static void a_sound_driver_passes_and_is_torn_down_validly(void **state)
{
    (void)state;
    expect_status(0, "handoff run --reference --validate --output out 'process.*.exit.*' "
                     "'interop.vk-cl.*.opaque_fd.exit.*'");
    assert_int_equal(count_status(case_records(), "pass"), 8);
}

static void a_crash_in_teardown_names_the_call(void **state)
{
    (void)state;
    expect_status(1, "handoff run --fault cl_teardown_crashes --output out 'process.cl.*'");
    expect_statuses("crash", "pass");
    expect_output("at the step \"tear down\", in or after clReleaseContext");

    expect_status(1, "rm -r out; handoff run --reference --fault vk_teardown_crashes --output out "
                     "'" SHARED ".*'");
    expect_statuses("crash", "pass");
    expect_output("at the step \"tear down\", in or after vkDestroyDevice");
}

static void a_crash_at_exit_only_warns_with_objects_alive(void **state)
{
    (void)state;
    static const char *const runs[] = {"vk_exit_crashes 'process.vk.exit.*'",
                                       "cl_exit_crashes --reference '" SHARED ".*'"};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        expect_status(1, "rm -rf out; handoff run --output out --fault %s", runs[i]);
        expect_statuses("crash", "warn");
        expect_output("(Segmentation fault), in exit() after destroying everything");
        expect_output("(Segmentation fault), in exit() with its objects alive");
    }
}

static void a_hang_at_exit_only_warns_with_objects_alive(void **state)
{
    (void)state;
    expect_status(1, "handoff run --fault vk_exit_hangs --timeout 5 --jobs 2 --output out "
                     "'process.vk.exit.*'");
    expect_statuses("timeout", "warn");
    expect_output("hung while exiting");
}

static void other_cases_run_no_exit_handler(void **state)
{
    (void)state;
    expect_status(0, "handoff run --fault vk_exit_crashes --isolate --output out $CASE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(a_sound_driver_passes_and_is_torn_down_validly),
        PROGRAM_TEST(a_crash_in_teardown_names_the_call),
        PROGRAM_TEST(a_crash_at_exit_only_warns_with_objects_alive),
        PROGRAM_TEST(a_hang_at_exit_only_warns_with_objects_alive),
        PROGRAM_TEST(other_cases_run_no_exit_handler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
