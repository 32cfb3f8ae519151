#include <fnmatch.h>
#include <stdlib.h>

#include "orchestrator/check/misuse.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/run/session.h"
#include "shared/exit_status.h"

enum {
    MOST_FAILS = 1000000
};

/* A requirement on no selected case could never fail. Another shard's case will do. */
static void add_requirements(struct expectations *expectations, struct words globs,
                             struct options options)
{
    options.fraction = options.fraction_start = 1;
    struct plan whole = plan_select(&options);
    for (size_t glob = 0; glob < globs.count; glob++) {
        bool matched = false;
        for (size_t i = 0; i < whole.count && !matched; i++)
            matched = fnmatch(globs.items[glob], whole.cases[i]->name, 0) == 0;
        if (!matched)
            give_up("--require '%s' matches none of the selected cases", globs.items[glob]);
        expectations_require(expectations, globs.items[glob]);
    }
    plan_free(&whole);
}

static void take_operands_as_scripts(struct options *options)
{
    if (options->operands.count == 0)
        give_up("replay takes at least one file; 'handoff script CASE' prints one");
    options->scripts = load_script_cases(options->operands);
    options->operands.count = 0;
}

/* `scripted` says that the operands are files, and not globs. */
static int run(int argc, char **argv, struct syntax syntax, bool scripted)
{
    struct expectations *expectations = expectations_new();
    struct session_request request = {.expectations = expectations};
    struct words required = {0};
    const struct flag flags[] = {
        {"output", "DIR", "where results go (default: a new folder in handoff-results)", flag_text,
         &request.output},
        {"resume", NULL, "go on with an interrupted run", flag_switch, &request.resume},
        {"max-fails", "N", "stop after N unexpected results", flag_count, &request.max_fails,
         MOST_FAILS},
        {"time-limit", "SECONDS", "stop after this long", flag_seconds, &request.time_limit},
        {"baseline", "FILE", "expected failures, as name,Status lines", flag_baseline,
         expectations},
        {"skips", "FILE", "cases not to run, as regular expressions", flag_skips, expectations},
        {"flakes", "FILE", "cases that may fail, as regular expressions", flag_flakes,
         expectations},
        {"require", "GLOB", "fail the run if these cases skip, warn or are inconclusive",
         flag_words, &required},
        {0},
    };
    syntax.flags = flags;
    request.options =
        parse_options(argc, argv,
                      (scripted ? 0 : OPTIONS_FILTERS | OPTIONS_CASELIST) | OPTIONS_FRACTION |
                          OPTIONS_DEVICES | OPTIONS_ENDS | OPTIONS_REFERENCE | OPTIONS_FAULT |
                          OPTIONS_JOBS | OPTIONS_CASES | OPTIONS_WORKERS | OPTIONS_WATCHING,
                      &syntax);
    if (scripted)
        take_operands_as_scripts(&request.options);
    request.plan = plan_select(&request.options);
    add_requirements(expectations, required, request.options);
    size_t case_count;
    const struct test_case *cases = all_cases(&case_count);
    if (!scripted)
        expectations_warn_unknown(expectations, cases, case_count, stderr);

    watch_for_misuse(&request.options.machine);
    int status = run_session(&request);
    plan_free(&request.plan);
    script_cases_free(&request.options.scripts);
    json_decref(request.options.caselist);
    expectations_free(expectations);
    free(required.items);
    return status;
}

int command_run(int argc, char **argv)
{
    const struct syntax syntax = {
        "[GLOB...]", "Runs the cases that match a GLOB, or all of them. '!GLOB' excludes cases.\n"
                     "stress.* runs only when a GLOB starts with 'stress'."};
    return run(argc, argv, syntax, false);
}

int command_replay(int argc, char **argv)
{
    const struct syntax syntax = {"FILE...", "Runs scripts, each as the case script.NAME."};
    return run(argc, argv, syntax, true);
}
