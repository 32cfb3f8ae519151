/* The results of one or more folders, taken as one run. */
#pragma once

#include "orchestrator/results/verdict.h"
#include "shared/problem.h"

struct merged {
    json_t *runs;           /* the run record of each folder */
    json_t *folders;        /* their names */
    json_t *devices;        /* of all runs, each model and driver once */
    json_t *gaps;           /* a sentence for each unfinished run, failed probe and missing shard */
    struct result *results; /* by name, then by repeat */
    size_t count;
    struct tally tally;
    double seconds; /* the sum over the cases */
    bool emulated;
    const char *fault; /* or "" */
};

/* Refuses runs that do not fit together, and a result given twice. Always merged_free(). */
bool merged_load(struct merged *merged, const char *const *folders, size_t count,
                 struct problem *problem);
void merged_free(struct merged *merged);

/* Prints the devices and any layer that was in the way, each line after `indent`. */
void merged_describe(const struct merged *merged, const char *indent);
void merged_warn_of_gaps(const struct merged *merged);
