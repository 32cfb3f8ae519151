/* The failures of a run, gathered by cause. */
#pragma once

#include "orchestrator/results/case_tally.h"
#include "orchestrator/results/kept.h"

struct cause {
    char *key;
    enum failure_kind kind;
    bool known; /* its failures are in the baseline, or are known flakes */
    bool suite_error;
    size_t number; /* from 1, once the causes are sorted */
    struct kept_result simplest;
    size_t simplest_steps;
    const struct case_tally **cases; /* each once; by name once sorted */
    size_t case_count;
};

/* Start it zeroed. It grows with the number of cases, and not with their repeats. */
struct causes {
    struct index by_key;  /* of struct cause */
    struct index cases;   /* of struct case_tally, for passes too */
    struct index members; /* a mark for each pair of cause and case */
    struct cause **sorted;
    size_t count, unexpected; /* the unexpected ones come first */
};

/* Takes every result. Returns whether it is a failure with a cause that is new. */
bool causes_add(struct causes *causes, const struct result *result);
/* After the last result: wrong data and order first, error codes last, and then by reach. */
void causes_sort(struct causes *causes);
void causes_free(struct causes *causes);

/* NULL unless the result is a failure. */
const struct cause *cause_for(const struct causes *causes, const struct result *result);
bool is_simplest(const struct cause *cause, const struct result *result);
/* Such as "wrong data". */
const char *cause_title(const struct cause *cause);
