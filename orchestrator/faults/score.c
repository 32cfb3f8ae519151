#include "orchestrator/faults/score.h"

#include <string.h>

#include "orchestrator/results/verdict.h"
#include "shared/catalogue/rules.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

static const char *const finding_names[FINDING_COUNT] = {
    "caught", "SURVIVED", "tolerated", "REJECTED", "unreached", "untried",
};

enum finding finding_of(const struct trial *trial)
{
    if (!trial->cases_run)
        return FINDING_UNTRIED;
    if (!trial->reached)
        return FINDING_UNREACHED;
    if (fault_is_legal(trial->fault))
        return trial->witness ? FINDING_REJECTED : FINDING_TOLERATED;
    return trial->runs_tripped == trial->runs ? FINDING_CAUGHT : FINDING_SURVIVED;
}

static size_t count_findings(const struct trials *trials, enum finding finding)
{
    size_t count = 0;
    for (size_t i = 0; i < trials->count; i++)
        count += finding_of(&trials->items[i]) == finding;
    return count;
}

int score_exit_status(const struct trials *trials, bool strict)
{
    if (count_findings(trials, FINDING_SURVIVED) || count_findings(trials, FINDING_REJECTED))
        return EXIT_UNEXPECTED;
    size_t shown =
        count_findings(trials, FINDING_CAUGHT) + count_findings(trials, FINDING_TOLERATED);
    if (strict && shown < trials->count)
        return EXIT_UNEXPECTED;
    return shown ? EXIT_AS_EXPECTED : EXIT_NOTHING_SHOWN;
}

static void print_witnesses(FILE *out, const struct trial *trial, const struct suspects *suspects)
{
    print_line(out, "%11s%s %s: %s", "", status_names[trial->outcome.status], trial->witness->name,
               trial->outcome.reason);
    for (size_t i = 0; i < suspects->count; i++)
        if (trial->tripped[i] && suspects->items[i].test != trial->witness)
            fprintf(out, "%11salso %s\n", "", suspects->items[i].test->name);
}

/* A driver that has the fault already fails the very cases that would have caught it. */
static void print_lost_witnesses(FILE *out, const struct trial *trial,
                                 const struct suspects *suspects)
{
    for (const struct suspect *s = suspects->items; s < suspects->items + suspects->count; s++)
        if (s->known && is_failure(s->status) && cites_rule(s->test, trial->fault->rules[0]))
            fprintf(out, "%11sfails without the fault: %s\n", "", s->test->name);
}

void print_trial(FILE *out, const struct trial *trial, const struct suspects *suspects)
{
    enum finding finding = finding_of(trial);
    fprintf(out, "%-11s%s (%s): %s", finding_names[finding], trial->fault->name,
            trial->fault->rules[0], trial->fault->summary);
    if (trial->runs > 1 && trial->witness)
        fprintf(out, " Noticed in %u of %u runs.", trial->runs_tripped, trial->runs);
    if (trial->cases_run && !trial->witness)
        fprintf(out, " Cases run: %zu.", trial->cases_run);
    fputc('\n', out);
    if (trial->witness)
        print_witnesses(out, trial, suspects);
    else if (finding == FINDING_SURVIVED)
        print_lost_witnesses(out, trial, suspects);
    fflush(out);
}

static void print_baseline(FILE *out, const struct suspects *suspects)
{
    size_t known = 0, passing = 0, failing = 0;
    for (const struct suspect *s = suspects->items; s < suspects->items + suspects->count; s++) {
        known += s->known;
        passing += suspect_passes(s);
        failing += s->known && is_failure(s->status);
    }
    fprintf(out, "baseline   %zu of %zu cases pass without a fault and were used; %zu fail\n",
            passing, known, failing);
    for (const struct suspect *s = suspects->items; s < suspects->items + suspects->count; s++)
        if (s->known && is_failure(s->status))
            fprintf(out, "%11s%s %s\n", "", status_names[s->status], s->test->name);
}

void print_score(FILE *out, const struct trials *trials, const struct suspects *suspects)
{
    size_t n[FINDING_COUNT];
    for (enum finding finding = 0; finding < FINDING_COUNT; finding++)
        n[finding] = count_findings(trials, finding);
    fputc('\n', out);
    print_baseline(out, suspects);
    fprintf(out, "faults     %zu caught, %zu survived\n", n[FINDING_CAUGHT], n[FINDING_SURVIVED]);
    fprintf(out, "legal      %zu tolerated, %zu rejected\n", n[FINDING_TOLERATED],
            n[FINDING_REJECTED]);
    fprintf(out, "not shown  %zu never reached, %zu with no passing case on these devices\n",
            n[FINDING_UNREACHED], n[FINDING_UNTRIED]);
}

static bool breaks_rule(const struct fault *fault, const char *id)
{
    for (const char *const *rule = fault->rules; *rule; rule++)
        if (strcmp(*rule, id) == 0)
            return true;
    return false;
}

static bool is_untripped_rule(const struct trials *trials, const struct suspects *suspects,
                              const char *id)
{
    for (const struct trial *t = trials->items; t < trials->items + trials->count; t++)
        if (finding_of(t) == FINDING_CAUGHT && breaks_rule(t->fault, id))
            return false;
    for (const struct suspect *s = suspects->items; s < suspects->items + suspects->count; s++)
        if (suspect_passes(s) && cites_rule(s->test, id))
            return true;
    return false;
}

static bool is_tripped(const struct trials *trials, size_t suspect)
{
    for (const struct trial *t = trials->items; t < trials->items + trials->count; t++)
        if (!fault_is_legal(t->fault) && t->tripped[suspect])
            return true;
    return false;
}

/* Whether this is the first passing case of a script that no fault tripped. */
static bool heads_untripped_script(const struct trials *trials, const struct suspects *suspects,
                                   size_t index)
{
    const struct suspect *all = suspects->items;
    for (size_t i = 0; i < suspects->count; i++)
        if (same_script(all[i].test, all[index].test) &&
            (is_tripped(trials, i) || (i < index && suspect_passes(&all[i]))))
            return false;
    return suspect_passes(&all[index]);
}

void print_untripped(FILE *out, const struct trials *trials, const struct suspects *suspects)
{
    size_t count;
    const struct rule *rules = all_rules(&count);
    fputs("\nRules of passing cases that no caught fault breaks:\n", out);
    for (const struct rule *rule = rules; rule < rules + count; rule++)
        if (rule->kind == RULE_DRIVER && is_untripped_rule(trials, suspects, rule->id))
            fprintf(out, "  %s\n", rule->id);
    fputs("\nScenarios that no fault trips, each by its first passing case:\n", out);
    for (size_t i = 0; i < suspects->count; i++)
        if (heads_untripped_script(trials, suspects, i))
            fprintf(out, "  %s\n", suspects->items[i].test->name);
}
