/* What a trial shows, and what all of them add up to. */
#pragma once

#include <stdio.h>

#include "orchestrator/faults/trial.h"

enum finding {
    FINDING_CAUGHT,
    FINDING_SURVIVED,
    FINDING_TOLERATED, /* a legal variation that failed no case */
    FINDING_REJECTED,  /* a legal variation that failed one */
    FINDING_UNREACHED, /* cases ran, and none came to the fault */
    FINDING_UNTRIED,   /* no case that could notice it passes here */
    FINDING_COUNT,
};

enum finding finding_of(const struct trial *trial);
/* With `strict`, a fault that was never reached fails the run too. */
int score_exit_status(const struct trials *trials, bool strict);

void print_trial(FILE *out, const struct trial *trial, const struct suspects *suspects);
void print_score(FILE *out, const struct trials *trials, const struct suspects *suspects);
/* The rules and scripts of passing cases that no fault tripped. */
void print_untripped(FILE *out, const struct trials *trials, const struct suspects *suspects);
