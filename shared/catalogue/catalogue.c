#include "shared/catalogue/catalogue.h"

#include <bsd/string.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/catalogue/check.h"

enum {
    TEXT_SIZE = 256
};

static struct test_case *cases;
static size_t case_count;
static bool sorted;

static void add(struct test_case test)
{
    if ((case_count & (case_count - 1)) == 0)
        cases = reallocarray(cases, case_count ? case_count * 2 : 1, sizeof *cases);
    if (!cases)
        suite_error("no host memory for the catalogue");
    cases[case_count++] = test;
    sorted = false;
}

void register_single_process_cases(const struct single_process_case *records, size_t count)
{
    for (const struct single_process_case *record = records; record < records + count; record++)
        add((struct test_case){record->name, record->why, record->rules,
                               record->needs ? record->needs : "", .single_process = record});
}

/* An API that lacks the object can still wait on a copy of its signal, as OpenCL on a fence's. */
static bool pair_fits(const struct test_case *test)
{
    unsigned object = BIT(test->scenario->object);
    unsigned takers = handle_is_copy(test->handle) ? object | SEMAPHORES : object;
    return api_traits[test->producer].objects & object &&
           api_traits[test->consumer].objects & takers;
}

/* A copy of a signal can only come from the side that signals. */
static bool arrangement_fits(const struct test_case *test)
{
    unsigned object = BIT(test->scenario->object);
    bool copied = handle_is_copy(test->handle);
    switch (test->arrangement) {
    case PRODUCER_EXPORTS:
        return api_traits[test->producer].exports & object;
    case CONSUMER_EXPORTS:
        return !copied && api_traits[test->consumer].exports & object;
    case THIRD_EXPORTS:
        return !copied;
    case CROSS_CONTEXT:
        return test->producer == API_OPENCL && test->consumer == API_OPENCL;
    default:
        return true;
    }
}

static bool selected(unsigned mask, unsigned bit)
{
    return mask == 0 || mask & bit;
}

static bool fits(const struct test_case *test)
{
    const struct scenario *scenario = test->scenario;
    unsigned arrangements = scenario->arrangements ? scenario->arrangements : BIT(ANY_EXPORTER);
    return selected(scenario->handles, BIT(test->handle)) &&
           selected(scenario->pairs, PAIR(test->producer, test->consumer)) &&
           arrangements & BIT(test->arrangement) &&
           handle_carries(test->handle, scenario->object) && pair_fits(test) &&
           arrangement_fits(test);
}

static char *case_name(const struct test_case *test, const char *variant)
{
    static const char *const arrangement_names[ARRANGEMENT_COUNT] = {
        "", "producer_exports", "consumer_exports", "third_exports", "cross_context"};
    const struct scenario *scenario = test->scenario;
    const char *arrangement = arrangement_names[test->arrangement];
    char name[TEXT_SIZE];
    if (scenario->alone) {
        snprintf(name, sizeof name, "process.%s.%s%s%s", api_short_names[test->producer],
                 scenario->name, *variant ? "." : "", variant);
        return strdup(name);
    }
    snprintf(name, sizeof name, "%s.%s-%s.%s.%s.%s%s%s%s%s",
             scenario->stress ? "stress" : "interop", api_short_names[test->producer],
             api_short_names[test->consumer], object_kind_names[scenario->object],
             handle_type_names[test->handle], scenario->name, *variant || *arrangement ? "." : "",
             variant, *variant && *arrangement ? "-" : "", arrangement);
    return strdup(name);
}

static char *rules_of_pair(const struct test_case *test)
{
    char kept[TEXT_SIZE] = "";
    char *all = strdupa(test->scenario->rules);
    for (char *rule; (rule = strsep(&all, " "));) {
        if (rule[0] != 'A' && strncasecmp(rule, api_short_names[test->producer], 2) != 0 &&
            strncasecmp(rule, api_short_names[test->consumer], 2) != 0)
            continue;
        strlcat(kept, *kept ? " " : "", sizeof kept);
        strlcat(kept, rule, sizeof kept);
    }
    return strdup(kept);
}

static void add_variants(struct test_case test)
{
    static const struct variant only[] = {{""}, {NULL}};
    const struct scenario *scenario = test.scenario;
    char needs[TEXT_SIZE];
    snprintf(needs, sizeof needs, "%s.%s", object_kind_names[scenario->object],
             handle_type_names[test.handle]);
    test.why = scenario->why;
    for (const struct variant *variant = scenario->variants ? scenario->variants : only;
         variant->name; variant++) {
        test.name = case_name(&test, variant->name);
        test.rules = rules_of_pair(&test);
        test.needs = strdup(scenario->alone ? "" : needs);
        test.argument = variant->argument;
        add(test);
    }
}

void register_scenarios(const struct scenario *scenarios, size_t count)
{
    for (const struct scenario *scenario = scenarios; scenario < scenarios + count; scenario++) {
        struct test_case test = {.scenario = scenario};
        for (test.producer = 0; test.producer < API_COUNT; test.producer++)
            for (test.consumer = 0; test.consumer < API_COUNT; test.consumer++)
                for (test.handle = 0; test.handle < HANDLE_TYPE_COUNT; test.handle++)
                    for (test.arrangement = 0; test.arrangement < ARRANGEMENT_COUNT;
                         test.arrangement++)
                        if (fits(&test))
                            add_variants(test);
    }
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct test_case *)left)->name, ((const struct test_case *)right)->name);
}

const struct test_case *all_cases(size_t *count)
{
    if (!sorted && cases)
        qsort(cases, case_count, sizeof *cases, compare_names);
    sorted = true;
    *count = case_count;
    return cases;
}

const struct test_case *find_case(const char *name)
{
    size_t count;
    const struct test_case *all = all_cases(&count);
    return all ? bsearch(&(struct test_case){.name = name}, all, count, sizeof *all, compare_names)
               : NULL;
}
