#include "orchestrator/faults/suspects.h"

#include <string.h>

#include "orchestrator/results/verdict.h"
#include "orchestrator/run/lanes.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"

/* Every id ends in two digits, so none is part of another. */
bool cites_rule(const struct test_case *test, const char *rule)
{
    return strstr(test->rules, rule) != NULL;
}

static bool cites_family(const struct test_case *test, const char *rule)
{
    size_t length = strrchr(rule, '-') + 1 - rule;
    return memmem(test->rules, strlen(test->rules), rule, length) != NULL;
}

static bool may_call(const struct test_case *test, enum fault_api api)
{
    /* Even between two OpenCL processes, a third with Vulkan exports the memory. */
    if (api == FAULT_VULKAN)
        return !test->single_process;
    return test->single_process || test->producer == API_OPENCL || test->consumer == API_OPENCL;
}

enum circle circle_of(const struct fault *fault, const struct test_case *test)
{
    enum circle circle = may_call(test, fault->api) ? CIRCLE_API : CIRCLE_NONE;
    for (const char *const *rule = fault->rules; *rule; rule++) {
        if (cites_rule(test, *rule))
            return CIRCLE_RULE;
        if (cites_family(test, *rule))
            circle = CIRCLE_FAMILY;
    }
    return circle;
}

bool same_script(const struct test_case *one, const struct test_case *other)
{
    return one->single_process == other->single_process && one->scenario == other->scenario;
}

struct suspects suspects_new(const struct plan *plan)
{
    struct suspects suspects = {must_alloc(plan->count * sizeof(struct suspect)), plan->count};
    for (size_t i = 0; i < plan->count; i++)
        suspects.items[i].test = plan->cases[i];
    return suspects;
}

size_t suspect_index(const struct suspects *suspects, const struct test_case *test)
{
    size_t index = 0;
    while (suspects->items[index].test != test)
        index++;
    return index;
}

void want_suspects(struct suspects *suspects, const struct fault *fault, enum circle circle)
{
    for (size_t i = 0; i < suspects->count; i++)
        suspects->items[i].wanted |= circle_of(fault, suspects->items[i].test) <= circle;
}

static struct plan empty_plan(const struct suspects *suspects)
{
    return (struct plan){must_alloc(suspects->count * sizeof(struct test_case *)), 0, 1};
}

static bool note_baseline(const struct test_case *test, json_t *record, void *context)
{
    struct suspects *suspects = context;
    struct result result;
    if (result_parse(record, &result))
        give_up("%s left no readable result", test->name);
    struct suspect *suspect = &suspects->items[suspect_index(suspects, test)];
    suspect->known = true;
    suspect->status = result.status;
    suspect->seconds = result.seconds;
    return true;
}

void take_baseline(struct suspects *suspects, const struct machine *machine,
                   const struct options *options)
{
    struct plan plan = empty_plan(suspects);
    for (size_t i = 0; i < suspects->count; i++)
        if (suspects->items[i].wanted && !suspects->items[i].known)
            plan.cases[plan.count++] = suspects->items[i].test;
    int interruption = run_plan(&plan, machine, options, note_baseline, suspects);
    if (interruption)
        die_by_signal(interruption);
    plan_free(&plan);
}

static size_t first_cited_rule(const struct fault *fault, const struct test_case *test)
{
    size_t position = 0;
    while (fault->rules[position] && !cites_rule(test, fault->rules[position]))
        position++;
    return position;
}

struct plan plan_for_fault(const struct suspects *suspects, const struct fault *fault,
                           enum circle first, enum circle last)
{
    struct plan plan = empty_plan(suspects);
    for (enum circle circle = first; circle <= last; circle++)
        for (size_t position = 0; position <= FAULT_MAX_RULES; position++)
            for (const struct suspect *s = suspects->items; s < suspects->items + suspects->count;
                 s++)
                if (suspect_passes(s) && circle_of(fault, s->test) == circle &&
                    first_cited_rule(fault, s->test) == position)
                    plan.cases[plan.count++] = s->test;
    return plan;
}
