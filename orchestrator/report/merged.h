/* The results of one or more folders, taken as one run. */
#pragma once

#include "orchestrator/results/causes.h"
#include "orchestrator/results/expectations.h"
#include "shared/problem.h"

struct merged {
    json_t *runs;    /* the run record of each folder */
    json_t *folders; /* their names */
    json_t *devices; /* of all runs, each model and driver once */
    json_t *gaps;    /* a sentence for each unfinished run, failed probe and missing shard */
    struct kept_result *results; /* by name, then by repeat */
    size_t count;
    struct tally tally;
    struct causes causes; /* sorted */
    double seconds;       /* the sum over the cases */
    bool emulated;
    const char *fault; /* or "" */
};

/*
 * A folder holds results, or folders that do. Refuses runs that do not fit together, and a result
 * given twice. Unless `expectations` is NULL, judges every result again. Always merged_free().
 */
bool merged_load(struct merged *merged, const char *const *folders, size_t count,
                 const struct expectations *expectations, struct problem *problem);
void merged_free(struct merged *merged);

/* Prints the devices and any layer that was in the way, each line after `indent`. */
void merged_describe(const struct merged *merged, const char *indent);
void merged_warn_of_gaps(const struct merged *merged);
