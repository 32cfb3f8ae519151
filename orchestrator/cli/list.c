#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/run/plan.h"
#include "shared/catalogue/check.h"
#include "shared/catalogue/rules.h"
#include "shared/exit_status.h"

static bool cites(const struct test_case *test, const struct rule *rule)
{
    size_t length = strlen(rule->id);
    for (const char *at = test->rules; (at = strstr(at, rule->id)); at += length)
        if ((at == test->rules || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static void print_rule(const struct rule *rule, const struct plan *plan, bool even_without_cases)
{
    size_t citing = 0;
    for (size_t i = 0; i < plan->count; i++)
        citing += cites(plan->cases[i], rule);
    if (!citing && !even_without_cases)
        return;

    printf("%s  %s [since %s]\n", rule->id, rule->text, rule->since);
    char *place = rule_place(rule);
    printf("  in %s\n", place);
    free(place);
    for (size_t i = 0; i < plan->count; i++)
        if (cites(plan->cases[i], rule))
            printf("    %s\n", plan->cases[i]->name);
    if (!citing)
        printf("    no case: %s\n", why_no_case(rule) ? why_no_case(rule) : "none is written");
}

static bool names_rule(const char *glob, const struct rule *rule)
{
    return fnmatch(glob, rule->id, FNM_CASEFOLD) == 0;
}

/* Moves rule ids, and globs of them, out of `operands`. No case is named like one. */
static struct words take_rule_ids(struct words *operands)
{
    struct words ids = {must_alloc(operands->count * sizeof *ids.items)};
    size_t kept = 0, rule_count;
    const struct rule *rules = all_rules(&rule_count);
    for (size_t i = 0; i < operands->count; i++) {
        const char *word = operands->items[i];
        if (fnmatch("@(CL|VK|A|U)-*", word, FNM_EXTMATCH | FNM_CASEFOLD) != 0) {
            operands->items[kept++] = word;
            continue;
        }
        size_t rule = 0;
        while (rule < rule_count && !names_rule(word, &rules[rule]))
            rule++;
        if (rule == rule_count && strncasecmp(word, "U-", 2) == 0)
            give_up("%s binds applications, so no case checks it; 'handoff check' and 'handoff "
                    "replay' print such a rule in full where it is broken",
                    word);
        if (rule == rule_count)
            give_up("there is no rule '%s'; 'handoff list --rules' prints them all", word);
        ids.items[ids.count++] = word;
    }
    operands->count = kept;
    return ids;
}

static void print_rules(const struct plan *plan, struct words ids)
{
    size_t case_count, rule_count;
    all_cases(&case_count);
    const struct rule *rules = all_rules(&rule_count);
    for (const struct rule *rule = rules; rule < rules + rule_count; rule++) {
        bool wanted = ids.count == 0;
        for (size_t i = 0; i < ids.count; i++)
            wanted |= names_rule(ids.items[i], rule);
        /* Only the whole catalogue can show that a rule has no case. */
        if (wanted)
            print_rule(rule, plan, plan->count == case_count);
    }
}

static void print_case(const struct test_case *test, bool at_length)
{
    puts(test->name);
    if (!at_length)
        return;
    printf("    %s\n", test->why);
    if (*test->rules)
        printf("    rules  %s\n", test->rules);
    if (*test->needs)
        printf("    needs  %s\n", test->needs);
}

int command_list(int argc, char **argv)
{
    bool at_length = false, by_rule = false;
    const struct flag flags[] = {
        {"long", NULL, "add each case's purpose, rules and needs", flag_switch, &at_length},
        {"rules", NULL, "list each rule with its cases, or why it has none", flag_switch, &by_rule},
        {0},
    };
    const struct syntax syntax = {
        "[GLOB...]",
        "Lists the cases that 'handoff run' would select. Needs no driver.\n"
        "With --rules a GLOB may also name rules, as CL-SEM-08 and 'VK-XMEM-*' do.",
        flags};
    struct options options =
        parse_options(argc, argv, OPTIONS_FILTERS | OPTIONS_CASELIST | OPTIONS_FRACTION, &syntax);
    options.with_stress = by_rule;
    struct words ids = by_rule ? take_rule_ids(&options.operands) : (struct words){0};

    struct plan plan = plan_select(&options);
    if (by_rule)
        print_rules(&plan, ids);
    for (size_t i = 0; !by_rule && i < plan.count; i++)
        print_case(plan.cases[i], at_length);
    free(ids.items);
    json_decref(options.caselist);
    plan_free(&plan);
    return EXIT_AS_EXPECTED;
}
