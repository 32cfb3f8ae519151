/* Runs cases under faults: each fault in a process of its own, and several at once. */
#pragma once

#include "orchestrator/faults/suspects.h"

/* It lives in shared memory, where the process that runs it writes what it finds. */
struct trial {
    const struct fault *fault;
    size_t cases_run;
    bool reached;
    uint32_t runs, runs_tripped;
    /* The first case that passes without the fault, and failed once the fault was reached. */
    const struct test_case *witness;
    struct outcome outcome;
    bool *tripped; /* for each suspect */
};

struct trials {
    struct trial *items;
    size_t count;
    size_t mapped_size;
};

struct trials trials_new(size_t count, size_t suspect_count);
void trials_free(struct trials *trials);

struct round {
    enum circle first, last;
    bool exhaustive; /* goes on after a case has failed */
    bool (*takes_part)(const struct trial *trial, const struct suspects *suspects);
    void (*on_end)(const struct trial *trial, const struct round *round,
                   const struct suspects *suspects);
};

/* Takes the baseline that the round lacks, then runs each trial `options->repeats` times. */
void run_round(const struct round *round, struct trials *trials, struct suspects *suspects,
               const struct machine *machine, const struct options *options);
