/* The scripts that measure. Each fails, like any case, if what it timed did not work. */
#pragma once

#include "orchestrator/script/interpreter/interpreter.h"
#include "orchestrator/script/verbs/verbs.h"

#define FRAME_1080P (UINT64_C(1920) * 1080 * 4)
#define FRAME_4K (UINT64_C(3840) * 2160 * 4)

enum {
    MOST_FIGURES = 2
};

struct findings {
    double figures[MOST_FIGURES];
    size_t count;                    /* of the samples or frames behind them */
    const char *exporter, *importer; /* API names, where the figures depend on them */
};

/* The argument of a script's case. */
struct brief {
    double seconds; /* roughly how long to measure */
    uint64_t frame_size;
    struct findings *findings;
};

/* The median microseconds of an export, and of an import. */
void time_memory_sharing(struct builder *b);
void time_semaphore_sharing(struct builder *b);

/* The median and the 99th percentile, in microseconds. */
void time_round_trips(struct builder *b);
/* The same figures for any way of making a trip. */
struct findings sample_round_trips(void (*trip)(void *), void *argument, double seconds);

/* Frames per second. The ring is ordered by semaphores in a case about them, else on the host. */
void time_ring(struct builder *b);
void time_copying(struct builder *b);
