/* Repeated timings of one thing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    SAMPLE_LIMIT = 20000
};

struct samples {
    size_t count;
    double values[SAMPLE_LIMIT];
};

/* Whether there is room, and either fewer than `fewest` samples or time before `deadline`. */
bool wants_more(const struct samples *samples, size_t fewest, double deadline);
void add_sample(struct samples *samples, double value);
/* The least sample that this share of them does not exceed. Sorts them. There must be one. */
double percentile(struct samples *samples, unsigned percent);
