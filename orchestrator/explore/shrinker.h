/*
 * Makes a failing script simpler for as long as its cause stays the same. It runs nothing itself:
 * ask it for a job, and tell it the result.
 */
#pragma once

#include "orchestrator/ends/machine.h"
#include "orchestrator/explore/edits.h"
#include "orchestrator/run/schedule.h"

enum shrinker_phase {
    REPEATING, /* to learn how many runs the failure needs */
    SHRINKING,
    CONFIRMING_FRESH,
    CONFIRMING_WARM,
    SHRINKER_DONE,
};

enum recurrence {
    RECURRENCE_UNKNOWN,
    RECURS_FRESH,
    RECURS_WARM,
    RECURS_NEVER,
};

struct shrinker {
    struct script *best;
    json_t *record; /* of the latest failure of `best` */
    enum recurrence recurrence;
    size_t first_length;
    bool out_of_time;

    enum shrinker_phase phase;
    char *name;
    struct test_case test;
    struct script *candidate;
    struct edit_cursor cursor;
    bool progressed;                 /* in this round of edits */
    uint32_t runs, failures, passes; /* of the script at hand */
    uint32_t patience;               /* how many passes clear a script */
    bool fresh, failed;              /* the latest run */
    double deadline;
    json_t *cleared; /* the texts of those that it has cleared, as keys */
};

/* `record` is a failure of `script`. Its runs are the case `name`. */
struct shrinker *shrinker_new(const struct script *script, json_t *record, const char *name);
void shrinker_free(struct shrinker *shrinker);

/* False once it is done. The job lasts until shrinker_tell(). */
bool shrinker_next(struct shrinker *shrinker, struct job *job);
/* Returns whether `best` has changed. */
bool shrinker_tell(struct shrinker *shrinker, json_t *record);

/* What became of it, as "shrunk from 40 instructions to 8; fails on fresh workers". Free it. */
char *shrinker_account(const struct shrinker *shrinker);

/* Runs it to its end in one lane. Returns as run_jobs() does. */
int run_shrinker(struct shrinker *shrinker, const struct machine *machine, struct options options);
