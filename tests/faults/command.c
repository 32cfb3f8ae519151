/* `handoff faults` from the outside, on the reference layers. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include <cmocka.h>

#define FAULTS "\"$HANDOFF\" faults "
#define ON_BUFFERS FAULTS "--reference --cases 'interop.vk-cl.buffer.opaque_fd.one_way*' "

static char output[1 << 16];

static void expect(const char *command, int status, const char *text)
{
    char both_streams[512];
    snprintf(both_streams, sizeof both_streams, "%s 2>&1", command);
    FILE *pipe = popen(both_streams, "r");
    assert_non_null(pipe);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    int ending = pclose(pipe);
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != status || !strstr(output, text))
        fail_msg("%s: expected status %d and '%s', got %#x and:\n%s", command, status, text, ending,
                 output);
}

static void globs_select_faults(void **state)
{
    (void)state;
    expect(FAULTS "--list --ordering 'cl_signal_*' '!*_sometimes'", 0, "cl_signal_early ");
    assert_null(strstr(output, "cl_signal_early_sometimes"));
    assert_null(strstr(output, "cl_signal_lost_on_import"));
    assert_null(strstr(output, "vk_"));
}

static void bad_usage_is_named(void **state)
{
    (void)state;
    expect(FAULTS "nothing", 2, "no fault matches 'nothing'");
    expect(FAULTS "'!*'", 2, "no fault is left");
    expect(FAULTS "--cases nothing", 2, "no case matches 'nothing'");
    expect(FAULTS "--repeat 0", 2, "--repeat");
    expect("TMPDIR=/nonexistent " ON_BUFFERS "cl_import_shares_nothing", 2, "/nonexistent");
}

static void each_layer_has_a_fault_caught(void **state)
{
    (void)state;
    expect(ON_BUFFERS "--repeat 2 cl_import_shares_nothing vk_export_shares_nothing cl_legal_slow",
           0, "2 caught, 0 survived");
    assert_non_null(strstr(output, "Noticed in 2 of 2 runs"));
    assert_non_null(strstr(output, "1 tolerated, 0 rejected"));
    assert_non_null(strstr(output, "emulated"));
}

/* The catching case alone makes too few acquires to meet the fiftieth. */
static void a_repeat_still_runs_the_cases_before_the_catch(void **state)
{
    (void)state;
    expect(FAULTS "--reference --repeat 2 --cases 'interop.cl-cl.image.opaque_fd.[a-f]*' "
                  "--cases 'interop.cl-cl.buffer.opaque_fd.one_way.*' cl_import_stale_sometimes",
           0, "Noticed in 2 of 2 runs");
}

static void a_fault_that_no_case_reaches_shows_nothing(void **state)
{
    (void)state;
    expect(ON_BUFFERS "cl_image_loses_last_column", 77, "unreached  cl_image_loses_last_column");
    expect(ON_BUFFERS "--strict cl_clone_code", 1, "untried    cl_clone_code");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(globs_select_faults),
        cmocka_unit_test(bad_usage_is_named),
        cmocka_unit_test(each_layer_has_a_fault_caught),
        cmocka_unit_test(a_repeat_still_runs_the_cases_before_the_catch),
        cmocka_unit_test(a_fault_that_no_case_reaches_shows_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
