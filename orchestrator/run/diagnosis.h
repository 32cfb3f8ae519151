/* What went wrong in a run, on standard output: causes, intermittent cases and stale entries. */
#pragma once

#include "orchestrator/results/causes.h"

enum detail {
    DETAIL_TO_FIT, /* among many causes, the lesser ones get two lines each */
    DETAIL_FULL,   /* every cause, case, step and line of a log */
};

/* Sorts the causes. Those that the baseline knows are left out. */
void print_diagnosis(struct causes *causes, enum detail detail);
