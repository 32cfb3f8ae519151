/* A worker that does not speak our protocol is bad usage, and never a driver's failure. */
#include "tests/cli/harness.h"

static void expect_refused(const char *wrap, const char *words)
{
    expect_status(2, "rm -f mischief; handoff run $CASE --timeout 2 --wrap '%s'", wrap);
    expect_output(words);
    expect_no_output("a driver failed");
}

static void another_version_is_named(void **state)
{
    (void)state;
    expect_refused("mock-worker probe newer", "is another version of handoff: it speaks protocol ");
    expect_refused("mock-worker probe steps", " with other steps, APIs or handle types");
}

static void a_worker_without_a_version_is_refused(void **state)
{
    (void)state;
    expect_refused("mock-worker probe released", "replied before it named its protocol version");
}

static void a_program_that_is_no_handoff_is_refused(void **state)
{
    (void)state;
    expect_refused("true", "exited with status 0 before it named its protocol version");
    expect_refused("sh -c \"exec sleep 600\"", "hung for 2 s before it named its protocol version");
    expect_refused("sh -c \"echo noise >&3; exec sleep 600\"", "is no handoff");
}

static void a_program_replaced_during_the_run_blames_no_driver(void **state)
{
    (void)state;
    finish_script(start_script("handoff run $CASE --output out --wrap 'mock-worker case steps'"));
    const json_t *record = json_array_get(case_records(), 0);
    assert_true(json_is_true(json_object_get(record, "suite_error")));
    expect_output("is another version of handoff");
}

/* The wrapper lets the probe through. */
static void a_worker_killed_as_it_starts_is_a_crash_of_no_driver(void **state)
{
    (void)state;
    expect_status(2,
                  "echo '[ $3 != vulkan ] || mkdir probed || kill -KILL $$; exec \"$@\"' >strike;"
                  "handoff run $CASE --output out --wrap 'sh strike'");
    expect_output("was killed by SIGKILL (Killed) before it named its protocol version");
    assert_int_equal(count_status(case_records(), "crash"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(another_version_is_named),
        PROGRAM_TEST(a_worker_without_a_version_is_refused),
        PROGRAM_TEST(a_program_that_is_no_handoff_is_refused),
        PROGRAM_TEST(a_program_replaced_during_the_run_blames_no_driver),
        PROGRAM_TEST(a_worker_killed_as_it_starts_is_a_crash_of_no_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
