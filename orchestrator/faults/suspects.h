/* Which cases could notice a fault, and whether they pass without it. */
#pragma once

#include "orchestrator/ends/machine.h"
#include "orchestrator/run/plan.h"

/* Circles of cases around a fault, from the likeliest to notice it outwards. */
enum circle {
    CIRCLE_RULE,   /* checks a rule that the fault breaks */
    CIRCLE_FAMILY, /* checks another rule of the same family, such as CL-SEM */
    CIRCLE_API,    /* may call the faulty driver */
    CIRCLE_NONE,
};

enum circle circle_of(const struct fault *fault, const struct test_case *test);
bool cites_rule(const struct test_case *test, const char *rule);
/* Whether two cases are the same script, for other APIs, handles or variants. */
bool same_script(const struct test_case *one, const struct test_case *other);

struct suspect {
    const struct test_case *test;
    bool wanted; /* by the next take_baseline() */
    bool known;
    enum status status; /* without any fault */
    double seconds;
};

struct suspects {
    struct suspect *items;
    size_t count;
};

struct suspects suspects_new(const struct plan *plan);
size_t suspect_index(const struct suspects *suspects, const struct test_case *test);
void want_suspects(struct suspects *suspects, const struct fault *fault, enum circle circle);
/* Runs, without a fault, the wanted cases whose result is not yet known. */
void take_baseline(struct suspects *suspects, const struct machine *machine,
                   const struct options *options);

static inline bool suspect_passes(const struct suspect *suspect)
{
    return suspect->known && suspect->status == STATUS_PASS;
}

/* The passing cases from circle `first` to `last`, the likeliest first. */
struct plan plan_for_fault(const struct suspects *suspects, const struct fault *fault,
                           enum circle first, enum circle last);
