#include <stdio.h>
#include <string.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/run/plan.h"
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
    for (size_t i = 0; i < plan->count; i++)
        if (cites(plan->cases[i], rule))
            printf("    %s\n", plan->cases[i]->name);
    if (!citing)
        printf("    no case: %s\n", why_no_case(rule) ? why_no_case(rule) : "none is written");
}

static void print_rules(const struct plan *plan)
{
    size_t case_count, rule_count;
    all_cases(&case_count);
    const struct rule *rules = all_rules(&rule_count);
    /* Only the whole catalogue can show that a rule has no case. */
    for (size_t i = 0; i < rule_count; i++)
        print_rule(&rules[i], plan, plan->count == case_count);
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
        "[GLOB...]", "Lists the cases that 'handoff run' would select. Needs no driver.", flags};
    struct options options = parse_options(argc, argv, OPTIONS_FILTERS | OPTIONS_FRACTION, &syntax);
    options.with_stress = by_rule;

    struct plan plan = plan_select(&options);
    if (by_rule)
        print_rules(&plan);
    for (size_t i = 0; !by_rule && i < plan.count; i++)
        print_case(plan.cases[i], at_length);
    plan_free(&plan);
    return EXIT_AS_EXPECTED;
}
