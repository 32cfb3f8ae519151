#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/explore/exploration.h"

enum {
    DEFAULT_SECONDS = 60,
    MOST_SECONDS = 30 * 86400,
    MOST_SCRIPTS = 1000000000,
};

int command_explore(int argc, char **argv)
{
    struct expectations *baseline = expectations_new();
    struct exploration_request request = {.baseline = baseline};
    uint32_t seconds = 0;
    const struct flag flags[] = {
        {"seconds", "N", "start scripts for this long (default 60, or no limit with --scripts)",
         flag_count, &seconds, MOST_SECONDS},
        {"scripts", "N", "run at most this many", flag_count, &request.scripts, MOST_SCRIPTS},
        {"max-fails", "N", "stop once this many new causes have been shrunk", flag_count,
         &request.max_fails, MOST_SCRIPTS},
        {"output", "DIR", "where scripts and results go (default: a new folder in handoff-results)",
         flag_text, &request.output},
        {"baseline", "FILE", "expected failures, whose causes do not fail the run", flag_baseline,
         baseline},
        {0},
    };
    const struct syntax syntax = {
        NULL,
        "Generates and runs valid scripts, and writes a shrunk one for each cause of failure.",
        flags};
    request.options =
        parse_options(argc, argv,
                      OPTIONS_DEVICES | OPTIONS_ENDS | OPTIONS_REFERENCE | OPTIONS_FAULT |
                          OPTIONS_JOBS | OPTIONS_CASES | OPTIONS_WATCHING,
                      &syntax);
    request.seconds = seconds || request.scripts ? seconds : DEFAULT_SECONDS;
    size_t case_count;
    const struct test_case *cases = all_cases(&case_count);
    expectations_warn_unknown(baseline, cases, case_count, stderr);
    int status = explore(&request);
    expectations_free(baseline);
    return status;
}
