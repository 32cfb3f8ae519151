/* Runs a case with its calls recorded. */
#pragma once

#include "orchestrator/ends/machine.h"
#include "orchestrator/reproduce/recording.h"
#include "orchestrator/run/options.h"
#include "shared/catalogue/catalogue.h"

/* Where cases and reproducers run. */
struct studio {
    const struct options *options;
    const struct machine *machine;
    const char *scratch; /* a folder, by its full path */
};

/* A reproducer gets as long as a few steps of its case. */
static inline double proof_seconds(const struct studio *studio)
{
    return 3 * studio->options->machine.timeout + 10;
}

/* One run of a case. It lasts until run_cleanups(). */
struct take {
    json_t *result; /* the record of run_case() */
    const struct recording *recording;
};

/* A race may be won, so it tries up to `tries` times for a failure. */
struct take record_case(const struct studio *studio, const struct test_case *test, unsigned tries);
bool take_failed(struct take take);
