#include "orchestrator/cli/commands.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

#include "orchestrator/cli/options.h"
#include "orchestrator/ends/description.h"
#include "orchestrator/faults/score.h"
#include "shared/exit_status.h"

enum {
    MAX_RUNS = 1000
};

struct request {
    struct options options;
    struct words cases;
    uint32_t runs;
    bool all, list, ordering, strict;
};

static void require_match(const char *glob)
{
    for (size_t i = 0; i < FAULT_COUNT; i++)
        if (fnmatch(glob, faults[i].name, 0) == 0)
            return;
    give_up("no fault matches '%s'; 'handoff faults --list' prints the names", glob);
}

static bool is_selected(const struct fault *fault, const struct request *request)
{
    const struct words *globs = &request->options.operands;
    bool any_inclusion = false, included = false;
    for (size_t i = 0; i < globs->count; i++) {
        bool excludes = *globs->items[i] == '!';
        bool matches = fnmatch(globs->items[i] + excludes, fault->name, 0) == 0;
        if (excludes && matches)
            return false;
        any_inclusion |= !excludes;
        included |= matches;
    }
    return (included || !any_inclusion) && (!request->ordering || fault->traits & FAULT_ORDERING);
}

static size_t select_faults(const struct request *request, const struct fault **selected)
{
    const struct words *globs = &request->options.operands;
    for (size_t i = 0; i < globs->count; i++)
        require_match(globs->items[i] + (*globs->items[i] == '!'));
    size_t count = 0;
    /* Legal variations never stop early, so they start first and the faults run beside them. */
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < FAULT_COUNT; i++)
            if (is_selected(&faults[i], request) && fault_is_legal(&faults[i]) == (pass == 0))
                selected[count++] = &faults[i];
    if (count == 0)
        give_up("no fault is left by these globs and flags");
    return count;
}

static int list_faults(const struct fault **selected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        printf("%-35s %s (", selected[i]->name, selected[i]->summary);
        for (const char *const *rule = selected[i]->rules; *rule; rule++)
            printf("%s%s", *rule, rule[1] ? " " : ")\n");
    }
    return EXIT_AS_EXPECTED;
}

static bool always(const struct trial *trial, const struct suspects *suspects)
{
    (void)trial, (void)suspects;
    return true;
}

/* If its rules have cases and none of them passes, the devices lack what the fault is about. */
static bool needs_wider_search(const struct trial *trial, const struct suspects *suspects)
{
    if (trial->witness || (trial->reached && fault_is_legal(trial->fault)))
        return false;
    for (size_t i = 0; !trial->cases_run && i < suspects->count; i++)
        if (circle_of(trial->fault, suspects->items[i].test) == CIRCLE_RULE)
            return false;
    return true;
}

static void print_when_final(const struct trial *trial, const struct round *round,
                             const struct suspects *suspects)
{
    if (round->last != CIRCLE_RULE || !needs_wider_search(trial, suspects))
        print_trial(stdout, trial, suspects);
}

static void run_rounds(const struct request *request, struct trials *trials,
                       struct suspects *suspects, const struct machine *machine)
{
    static const struct round rules = {CIRCLE_RULE, CIRCLE_RULE, false, always, print_when_final},
                              families = {CIRCLE_FAMILY, CIRCLE_FAMILY, false, needs_wider_search,
                                          print_when_final},
                              everything = {CIRCLE_RULE, CIRCLE_API, true, always,
                                            print_when_final};
    if (request->all) {
        run_round(&everything, trials, suspects, machine, &request->options);
        print_untripped(stdout, trials, suspects);
    } else {
        run_round(&rules, trials, suspects, machine, &request->options);
        run_round(&families, trials, suspects, machine, &request->options);
    }
}

static int try_faults(const struct request *request, const struct fault **selected, size_t count)
{
    struct options choice = request->options;
    choice.operands = request->cases;
    struct plan plan = plan_select(&choice);
    struct suspects suspects = suspects_new(&plan);
    struct trials trials = trials_new(count, suspects.count);
    for (size_t i = 0; i < count; i++)
        trials.items[i].fault = selected[i];

    struct machine machine;
    machine_open(&machine, &request->options.machine);
    if (machine.fault)
        give_up("%s already injects a fault, so there is no baseline", FAULT_VARIABLE);
    machine_describe(&machine, stdout);
    printf("seed      %" PRIu64 "\n\n", request->options.seed);

    run_rounds(request, &trials, &suspects, &machine);
    print_score(stdout, &trials, &suspects);
    machine_describe_layers(&machine, stdout);
    int status = score_exit_status(&trials, request->strict);

    machine_close(&machine);
    trials_free(&trials);
    free(suspects.items);
    plan_free(&plan);
    return status;
}

static void flag_variation(const struct flag *flag, const char *text)
{
    const struct fault *variation = fault_find(text);
    *(const struct fault **)flag->target = variation;
    if (!variation || !fault_is_legal(variation))
        give_up("--%s takes a legal variation, not '%s'; 'handoff faults --list \\*_legal_\\*' "
                "prints them",
                flag->name, text);
}

int command_faults(int argc, char **argv)
{
    struct request request = {.runs = 1};
    const struct fault *variation = NULL;
    const struct flag flags[] = {
        {"all", NULL, "run every scenario under each fault; list what none trips", flag_switch,
         &request.all},
        {"cases", "GLOB", "use only these cases", flag_words, &request.cases},
        {"list", NULL, "list the faults and run nothing", flag_switch, &request.list},
        {"ordering", NULL, "only the faults that show as a race", flag_switch, &request.ordering},
        {"repeat", "N", "count a fault as caught only if N runs of N catch it", flag_count,
         &request.runs, MAX_RUNS},
        {"strict", NULL, "also fail if a fault is never reached", flag_switch, &request.strict},
        {"under", "VARIATION", "give the driver this legal variation too, also in the baseline",
         flag_variation, &variation},
        {0},
    };
    const struct syntax syntax = {
        "[GLOB...]",
        "Injects each fault whose name matches a GLOB, or every fault, and shows which case\n"
        "catches it. '!GLOB' excludes faults. No case may fail under a legal variation.",
        flags};
    request.options = parse_options(
        argc, argv, OPTIONS_DEVICES | OPTIONS_REFERENCE | OPTIONS_JOBS | OPTIONS_CASES, &syntax);
    request.options.repeats = request.runs;
    request.options.machine.variation = variation;

    const struct fault *selected[FAULT_COUNT];
    size_t count = select_faults(&request, selected);
    int status =
        request.list ? list_faults(selected, count) : try_faults(&request, selected, count);
    free(request.cases.items);
    return status;
}
