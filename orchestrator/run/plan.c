#include "orchestrator/run/plan.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/text.h"

static bool matches(const char *glob, const struct test_case *test)
{
    return fnmatch(glob, test->name, 0) == 0;
}

static void require_match(const char *glob)
{
    size_t count;
    const struct test_case *cases = all_cases(&count);
    for (size_t i = 0; i < count; i++)
        if (matches(glob, &cases[i]))
            return;
    give_up("no case matches '%s'; a glob covers the whole name, as in 'interop.*', and "
            "'handoff list' prints the names",
            glob);
}

static bool passes_globs(const struct test_case *test, const struct options *options)
{
    if (options->caselist && !json_object_get(options->caselist, test->name))
        return false;
    bool must_be_named =
        starts_with(test->name, "stress.") && !options->with_stress && !options->caselist;
    bool any_inclusion = false, included = false;
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *glob = options->operands.items[i];
        if (*glob == '!') {
            if (matches(glob + 1, test))
                return false;
            continue;
        }
        any_inclusion = true;
        included |= matches(glob, test) && (!must_be_named || starts_with(glob, "stress"));
    }
    return any_inclusion ? included : !must_be_named;
}

static bool allows(unsigned mask, unsigned choice)
{
    return mask == 0 || mask & BIT(choice);
}

/* A case that shares nothing has no place in the matrix, so any filter leaves it out. */
static bool passes_filters(const struct test_case *test, const struct options *options)
{
    if (!test->scenario || test->scenario->alone)
        return !options->producers && !options->consumers && !options->handles;
    return allows(options->producers, test->producer) &&
           allows(options->consumers, test->consumer) && allows(options->handles, test->handle);
}

struct plan plan_select(const struct options *options)
{
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *glob = options->operands.items[i];
        require_match(glob + (*glob == '!'));
    }

    size_t count = options->scripts.count, selected = 0;
    const struct test_case *cases = count ? options->scripts.cases : all_cases(&count);
    struct plan plan = {must_alloc(count * sizeof *plan.cases), 0, options->repeats};
    for (const struct test_case *test = cases; test < cases + count; test++)
        if (passes_globs(test, options) && passes_filters(test, options) &&
            selected++ % options->fraction == options->fraction_start - 1)
            plan.cases[plan.count++] = test;
    if (selected == 0)
        give_up("no case is left by these globs and filters; stress cases need a glob that "
                "starts with 'stress'");
    return plan;
}

void plan_free(struct plan *plan)
{
    free(plan->cases);
    free(plan->settled);
}

void plan_settle(struct plan *plan, size_t index, uint32_t repeat)
{
    if (!plan->settled)
        plan->settled = must_alloc(plan->count * plan->repeats / CHAR_BIT + 1);
    size_t bit = index * plan->repeats + repeat;
    plan->settled[bit / CHAR_BIT] |= BIT(bit % CHAR_BIT);
}

bool plan_is_settled(const struct plan *plan, size_t index, uint32_t repeat)
{
    size_t bit = index * plan->repeats + repeat;
    return plan->settled && plan->settled[bit / CHAR_BIT] & BIT(bit % CHAR_BIT);
}

unsigned plan_apis(const struct plan *plan)
{
    unsigned apis = 0;
    for (size_t i = 0; i < plan->count; i++) {
        const struct test_case *test = plan->cases[i];
        apis |= test->single_process ? BIT(API_OPENCL)
                                     : BIT(test->producer) | BIT(test->consumer) | BIT(API_VULKAN);
    }
    return apis;
}
