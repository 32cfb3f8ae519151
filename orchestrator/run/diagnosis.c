#include "orchestrator/run/diagnosis.h"

#include <stdlib.h>
#include <string.h>

#include "orchestrator/results/facts.h"
#include "orchestrator/run/console.h"
#include "shared/catalogue/rules.h"
#include "shared/fields.h"
#include "shared/printing.h"

enum {
    LOG_LINES = 24,
    STEP_LINES = 24,
    OTHER_CASES = 16,
    FEW_CAUSES = 10,
};

static void print_fact(const char *label, const char *text, void *unused)
{
    (void)unused;
    if (*text)
        print_line(stdout, "  %-7s%s", label, text);
}

static void print_steps(const json_t *steps, size_t limit)
{
    size_t count = json_array_size(steps), first = count > limit ? count - limit : 0;
    if (first > 0)
        printf("  steps  (%zu earlier ones are in the results)\n", first);
    for (size_t i = first; i < count; i++)
        print_fact(i == 0 ? "steps" : "", text_item(steps, i), NULL);
}

static void print_other_cases(const struct causes *causes, const struct cause *cause, size_t limit)
{
    char *reach = cause_reach(causes, cause);
    if (reach)
        print_fact("also", reach, NULL);
    free(reach);
    size_t others = 0;
    for (size_t i = 0; i < cause->case_count; i++)
        if (strcmp(cause->cases[i]->name, cause->simplest.name) != 0 && others++ < limit)
            print_fact("", cause->cases[i]->name, NULL);
    if (others > limit)
        printf("%9s(%zu more are in the results)\n", "", others - limit);
}

static void print_in_full(const struct causes *causes, const struct cause *cause,
                          const struct result *result, enum detail detail)
{
    bool all = detail == DETAIL_FULL;
    printf(": %s\n", cause_title(cause));
    print_last_lines(stdout, "  ", result->reason, SIZE_MAX);
    visit_facts(result, print_fact, NULL);
    print_steps(json_object_get(result->record, "steps"), all ? SIZE_MAX : STEP_LINES);
    print_last_lines(stdout, "  log    ", text_field(result->record, "log"),
                     all ? SIZE_MAX : LOG_LINES);
    print_fact("rerun", text_field(result->record, "rerun"), NULL);
    print_fact("hint", text_field(result->record, "hint"), NULL);
    print_other_cases(causes, cause, all ? SIZE_MAX : OTHER_CASES);
}

static void print_in_brief(const struct cause *cause, const struct result *result)
{
    if (cause->case_count > 1)
        printf(" and %zu more", cause->case_count - 1);
    const struct rule *rule = find_rule(broken_rule(result));
    char *place = rule ? rule_place(rule) : NULL;
    if (rule)
        printf(": %s (%s)", rule->id, place);
    free(place);
    putchar('\n');
    print_line(stdout, "  %.*s", (int)strcspn(result->reason, "\n"), result->reason);
}

static bool deserves_full(const struct causes *causes, const struct cause *cause)
{
    bool grave = cause->suite_error || cause->kind == FAILURE_DATA || cause->kind == FAILURE_ORDER;
    return causes->unexpected <= FEW_CAUSES || (grave && cause->number <= FEW_CAUSES);
}

static void print_causes(const struct causes *causes, enum detail detail)
{
    if (causes->unexpected == 0)
        return;
    printf("\n%zu cause%s of failure\n", causes->unexpected, causes->unexpected == 1 ? "" : "s");
    bool full = true;
    for (size_t i = 0; i < causes->unexpected; i++) {
        const struct cause *cause = causes->sorted[i];
        struct result result = kept_open(&cause->simplest);
        printf("%s%zu. ", full ? "\n" : "", cause->number);
        console_heading(&result);
        full = full && (detail == DETAIL_FULL || deserves_full(causes, cause));
        if (full)
            print_in_full(causes, cause, &result, detail);
        else
            print_in_brief(cause, &result);
        result_close(&result);
    }
    if (!full)
        puts("'handoff report DIR --full' has each cause's rule, cases and rerun command.");
}

static void print_intermittent(const struct index *cases)
{
    const char *heading =
        "\nintermittent, which no baseline fits; the lines for a --flakes file:\n";
    for (size_t i = 0; i < cases->count; i++) {
        const struct case_tally *tally = cases->items[i];
        if (!is_intermittent(tally) || tally->verdicts < BIT(VERDICT_FAILURE))
            continue;
        char *rate = failure_rate(tally), *line = flakes_line(tally->name);
        printf("%s  # %s %s\n  %s\n", heading, tally->name, rate, line);
        heading = "";
        free(rate);
        free(line);
    }
}

static void print_stale_entries(const struct index *cases)
{
    const char *heading = "\nwarning: stale entries in the baseline, whose cases did not fail:\n";
    for (size_t i = 0; i < cases->count; i++) {
        const struct case_tally *tally = cases->items[i];
        if (!has_stale_entry(tally))
            continue;
        printf("%s  %s  now: %s\n", heading, tally->name, status_names[tally->worst]);
        heading = "";
    }
}

void print_diagnosis(struct causes *causes, enum detail detail)
{
    causes_sort(causes);
    print_causes(causes, detail);
    print_intermittent(&causes->cases);
    print_stale_entries(&causes->cases);
}
