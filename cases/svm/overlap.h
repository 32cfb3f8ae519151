/* Nothing promises that two things run at once, so a case that needs it must see it. */
#pragma once

#include "cases/svm/region.h"

/* One work-group, which leaves the rest of the device to another kernel. Flushes. */
cl_event launch_one_group(const struct fixture *f, cl_kernel kernel);

/* Rounds of two sides' work, which grows until enough rounds have overlapped. */
struct overlaps {
    const char *sides; /* for the reason of an inconclusive case */
    unsigned rounds, seen;
    cl_uint passes; /* over the memory, by each side in this round */
    double started, round_started;
    bool overlapped; /* set by the round */
};

bool next_round(struct overlaps *overlaps);
/* What `passes` applications of `step` come to. */
struct transform repeated(struct transform step, cl_uint passes);
