/* Help, and mistakes on the command line. */
#include <string.h>

#include "tests/cli/harness.h"

static void each_mistake_gets_one_line_that_names_it(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"rnu", "no command 'rnu'; the commands are run, list, "},
        {"run --sead 3", "no flag '--sead'; its flags are --producer"},
        {"run -x", "no flag '-x'"},
        {"run --seed", "--seed needs a value"},
        {"run --output ''", "--output needs a value"},
        {"run $CASE --output --resume", "--output needs a value"},
        {"run --isolate=yes", "--isolate takes no value"},
        {"run --seed -1", "not '-1'"},
        {"run --seed 18446744073709551616", "from 0 to 18446744073709551615"},
        {"run --jobs 0", "from 1 to 256"},
        {"run --repeat 2x", "not '2x'"},
        {"run --timeout nan", "not 'nan'"},
        {"run --timeout 0", "above 0"},
        {"run --producer opencl,metal", "no choice 'metal'; the choices are opencl, vulkan"},
        {"run --handle win32", "the choices are opaque_fd, sync_fd, dma_buf"},
        {"run --fault none", "no choice 'none'; 'handoff faults --list' prints"},
        {"run --fraction 2 --fraction-start 3", "beyond --fraction 2"},
        {"run interop", "no case matches 'interop'"},
        {"run '*' '!typo.*'", "no case matches 'typo.*'"},
        {"run $CASE --producer opencl", "no case is left"},
        {"run $CASE --require 'interop.cl-cl.*'", "matches none of the selected cases"},
        {"run --baseline absent.csv", "absent.csv"},
        {"run $CASE --vk-device 99", "matches no Vulkan device; the choices are 0 ("},
        {"list $'a\\e[2J\\nb'", "'a\\033[2J\\nb'"},
        {"devices extra", "takes only flags"},
        {"exec --reference", "needs a program"},
        {"exec true", "needs --reference"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        expect_status(2, "handoff %s", mistakes[i][0]);
        expect_output(mistakes[i][1]);
        assert_string_equal(strchr(output(), '\n'), "\n");
    }
    expect_status(0, "test ! -e handoff-results");
}

static void every_command_has_help(void **state)
{
    (void)state;
    expect_status(0, "for command in $(handoff --help | awk '/^  [a-z]/ {print $1}'); do"
                     "  handoff $command --help | grep \"^usage: handoff $command\" || exit 1;"
                     "done");
    expect_output("usage: handoff doctor");
    expect_status(0, "handoff --version | grep -Ex 'handoff [0-9]+[.][0-9]+[.][0-9]+'");
    expect_status(2, "handoff");
    expect_output("usage: handoff COMMAND");
}

static void output_that_is_lost_is_an_error(void **state)
{
    (void)state;
    expect_status(2, "handoff list >/dev/full");
    expect_output("could not write to standard output");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(each_mistake_gets_one_line_that_names_it),
        PROGRAM_TEST(every_command_has_help),
        PROGRAM_TEST(output_that_is_lost_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
