#include <unistd.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/reproduce/reproduce.h"
#include "shared/exit_status.h"

int command_reproduce(int argc, char **argv)
{
    const char *output = NULL;
    const struct flag flags[] = {
        {"output", "DIR", "where the report and its files go; required", flag_text, &output},
        {0},
    };
    const struct syntax syntax = {
        "CASE|FILE",
        "Runs a failing case or script, and writes report.md, trace.txt and reproducer.c.\n"
        "With a compiler at hand ($CC, or cc), it builds and runs the reproducer.",
        flags};
    struct options options = parse_options(argc, argv,
                                           OPTIONS_DEVICES | OPTIONS_ENDS | OPTIONS_REFERENCE |
                                               OPTIONS_FAULT | OPTIONS_CASES,
                                           &syntax);
    if (options.operands.count != 1)
        give_up(
            "reproduce takes the name of one case, or one script; 'handoff list' prints the names");
    const char *name = options.operands.items[0];
    const struct test_case *test = find_case(name);
    if (!test && access(name, F_OK) != 0)
        give_up("there is no case or file '%s'; 'handoff list' prints the names", name);
    if (!output)
        give_up("reproduce needs --output DIR");
    if (!test) {
        options.scripts = load_script_cases(options.operands);
        test = options.scripts.cases;
    }
    int status = reproduce(test, &options, output);
    script_cases_free(&options.scripts);
    return status;
}
