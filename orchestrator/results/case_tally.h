/* What all the repeats of a case amount to. */
#pragma once

#include "orchestrator/results/index.h"
#include "orchestrator/results/verdict.h"

struct case_tally {
    uint32_t runs, passes, failures;
    enum status worst;
    enum status expected; /* by the baseline; STATUS_PASS if it does not list the case */
    unsigned verdicts;    /* BIT(verdict) */
    bool suite_error;
    bool left_out; /* by a skips file */
    char name[];
};

/* `cases` holds a case_tally for each name. */
const struct case_tally *case_tally_add(struct index *cases, const struct result *result);

/* It has both passed and failed, so no line of a baseline fits it. */
bool is_intermittent(const struct case_tally *tally);
/* The baseline lists it, but neither confirmed that nor failed the run. */
bool has_stale_entry(const struct case_tally *tally);
/* The expression that names it in a flakes file. The caller frees it. */
char *flakes_line(const char *name);
