/* Runs a case with its calls recorded. */
#pragma once

#include "orchestrator/ends/machine.h"
#include "orchestrator/reproduce/recording.h"
#include "orchestrator/run/options.h"
#include "shared/catalogue/catalogue.h"

/* Where cases and reproducers run. */
struct workplace {
    const struct options *options;
    const struct machine *machine;
    const char *scratch; /* a folder, by its full path */
};

/* A reproducer gets as long as a few steps of its case. */
static inline double proof_seconds(const struct workplace *workplace)
{
    return 3 * workplace->options->machine.timeout + 10;
}

/* One run of a case. It lasts until run_cleanups(). */
struct recorded_run {
    json_t *result; /* the record of run_case() */
    const struct recording *recording;
};

/* A race may be won, so it tries up to `tries` times for a failure. */
struct recorded_run record_case(const struct workplace *workplace, const struct test_case *test,
                                unsigned tries);
bool run_failed(struct recorded_run run);
