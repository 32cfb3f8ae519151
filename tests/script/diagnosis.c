/* The real program, on the reference layers, names the kind of each injected data fault. */
#include "tests/cli/harness.h"

#define ROUND_TRIP "interop.vk-cl.buffer.opaque_fd.round_trip.producer_exports"

static void expect_diagnosis(const char *fault, const char *diagnosis)
{
    expect_status(1, "handoff run " ROUND_TRIP " --reference --fault %s --seed 1 --output out",
                  fault);
    assert_int_equal(count_status(case_records(), "fail"), 1);
    expect_output("consumer (OpenCL, pid ");
    expect_output(diagnosis);
}

static void without_a_fault_the_case_passes(void **state)
{
    (void)state;
    expect_status(0, "handoff run " ROUND_TRIP " --reference --seed 1 --output out");
    assert_int_equal(count_status(case_records(), "pass"), 1);
}

static void a_snapshot_is_stale(void **state)
{
    (void)state;
    expect_diagnosis("cl_import_is_snapshot", "read stale data: 16352 words are generation 2");
}

static void a_shifted_import_is_displaced(void **state)
{
    (void)state;
    expect_diagnosis("cl_import_displaced", "read displaced data");
    expect_output("the first by -64 bytes");
}

static void private_memory_was_never_written(void **state)
{
    (void)state;
    expect_diagnosis("vk_export_shares_nothing", "read never-written data");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(without_a_fault_the_case_passes),
        PROGRAM_TEST(a_snapshot_is_stale),
        PROGRAM_TEST(a_shifted_import_is_displaced),
        PROGRAM_TEST(private_memory_was_never_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
