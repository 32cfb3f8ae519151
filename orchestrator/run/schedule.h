/* Hands out the cases of a plan so that each lane keeps needing the workers that it has. */
#pragma once

#include "orchestrator/run/plan.h"

struct job {
    const struct test_case *test;
    uint32_t repeat;
    bool late;      /* a script made after the lanes were forked, which so travels as text */
    bool fresh;     /* the lane first stops its warm workers */
    double timeout; /* in place of --timeout, or 0 */
};

/* Neighbours in the plan that need the same workers, or all that need more than their pair. */
struct stretch;

struct schedule {
    const struct plan *plan;
    size_t *order; /* indices in the plan */
    struct stretch *stretches;
    size_t count;
};

/* One lane keeps the plan's order. */
struct schedule schedule_new(const struct plan *plan, size_t lanes);
void schedule_free(struct schedule *schedule);

/* `place` is the asking lane's own, and starts as NULL. False if nothing is left for that lane. */
bool schedule_next(struct schedule *schedule, struct stretch **place, struct job *job);
