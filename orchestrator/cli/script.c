#include <stdlib.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/ends/machine.h"
#include "orchestrator/script/text/text.h"
#include "orchestrator/script/verbs/builder.h"
#include "shared/exit_status.h"

static void print_case(void *test)
{
    print_script(stdout, build_script(test), ((const struct test_case *)test)->why);
}

int command_script(int argc, char **argv)
{
    const struct syntax syntax = {"CASE",
                                  "Prints a case as a script, which 'handoff replay' runs.\n"
                                  "Where the case leaves its exporter open, these devices decide."};
    struct options options =
        parse_options(argc, argv, OPTIONS_DEVICES | OPTIONS_ENDS | OPTIONS_REFERENCE, &syntax);
    if (options.operands.count != 1)
        give_up("script takes the name of one case; 'handoff list' prints the names");
    const char *name = options.operands.items[0];
    const struct test_case *test = find_case(name);
    if (!test)
        give_up("there is no case '%s'; 'handoff list' prints the names", name);
    if (!test->scenario)
        give_up("%s calls OpenCL itself, in one process, and so has no script", name);

    struct machine machine;
    struct outcome outcome = {0};
    machine_open(&machine, &options.machine);
    if (!attempt(print_case, (void *)test, &outcome))
        give_up("%s", outcome.reason);
    run_cleanups(&outcome);
    machine_close(&machine);
    return EXIT_AS_EXPECTED;
}
