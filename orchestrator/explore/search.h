/* Runs generated scripts in lanes. A lane that finds a new cause shrinks it, and then goes on. */
#pragma once

#include "orchestrator/explore/findings.h"
#include "orchestrator/explore/series.h"

struct search {
    const struct options *options;
    const char *folder;
    double seconds;     /* after which no script starts; or 0 */
    uint64_t scripts;   /* how many to run; or 0 */
    uint32_t max_fails; /* how many `new_failures` end it; or 0 */
    /* Called after every result, with the finding if that has just begun or ended. */
    void (*show)(const struct search *search, const struct finding *news);
    void *viewer;

    double start;
    struct series series;
    uint64_t generated, started, left_out, statuses[STATUS_COUNT];
    size_t driver_starts;
    uint32_t own_errors;   /* in the latest scripts, without a break */
    uint32_t new_failures; /* for the viewer to count: findings that no baseline knows */
    struct pairs proven;   /* by scripts that passed */
    struct finding *findings;
    struct searcher {
        struct script *script;
        uint64_t number;
        struct test_case test;
        char name[32];
        struct finding *shrinking;
    } lanes[MAX_JOBS];
};

/* Returns as run_jobs() does. What was found is then on disk, and in `findings`. */
int run_search(struct search *search, const struct machine *machine);
uint64_t scripts_run(const struct search *search);
/* Whether script after script has met an error that is not the driver's. */
bool search_is_futile(const struct search *search);
