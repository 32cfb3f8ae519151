/* What `handoff bench` measures, and the taking of one measurement. */
#pragma once

#include <jansson.h>

#include "orchestrator/bench/scripts.h"

struct figure {
    const char *key, *label; /* for JSON and for the table */
};

struct gauge {
    const char *name;
    void (*script)(struct builder *);
    uint64_t frame_size;
    const struct figure *figures; /* up to one with no key */
};

/* One way for frames to get across, and the gauges that suit it. */
struct way {
    const char *name, *title;
    enum object_kind object;
    enum handle_type handle;
    bool copies;                       /* and so has no use for the object and the handle type */
    const struct gauge *const *gauges; /* ends with NULL */
};

enum {
    WAY_COUNT = 5,
    MOST_GAUGES = 4,
};
extern const struct way ways[WAY_COUNT];
extern const struct gauge round_trip_gauge;

struct measurement {
    const struct way *way;
    const struct gauge *gauge;
    enum api producer, consumer;
    /* The rest is the result. The findings count only if the status is `pass`. */
    struct outcome outcome;
    struct findings findings;
};

/* Runs on this process's workers, for about `seconds`. */
void measure(struct measurement *measurement, double seconds, uint64_t seed);
