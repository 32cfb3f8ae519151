#include "orchestrator/run/schedule.h"

#include <stdlib.h>

#include "shared/catalogue/check.h"

/* A position counts repeats: index in the plan * repeats + repeat. */
struct stretch {
    size_t next, end;
    unsigned lanes;
};

static bool need_same_workers(const struct test_case *one, const struct test_case *other)
{
    if (one->single_process || other->single_process)
        return one->single_process && other->single_process;
    return one->producer == other->producer && one->consumer == other->consumer;
}

struct schedule schedule_new(const struct plan *plan)
{
    struct schedule schedule = {plan, must_alloc(plan->count * sizeof(struct stretch))};
    for (size_t i = 0; i < plan->count; i++) {
        if (i == 0 || !need_same_workers(plan->cases[i - 1], plan->cases[i]))
            schedule.stretches[schedule.count++].next = i * plan->repeats;
        schedule.stretches[schedule.count - 1].end = (i + 1) * plan->repeats;
    }
    return schedule;
}

void schedule_free(struct schedule *schedule)
{
    free(schedule->stretches);
}

static bool has_work(const struct plan *plan, struct stretch *stretch)
{
    while (stretch->next < stretch->end &&
           plan_is_settled(plan, stretch->next / plan->repeats, stretch->next % plan->repeats))
        stretch->next++;
    return stretch->next < stretch->end;
}

static double work_per_lane(const struct stretch *stretch)
{
    return (double)(stretch->end - stretch->next) / stretch->lanes;
}

/* The first that nobody has begun, or else the one that most needs help. */
static struct stretch *choose_stretch(struct schedule *schedule)
{
    struct stretch *busiest = NULL;
    for (size_t i = 0; i < schedule->count; i++) {
        struct stretch *stretch = &schedule->stretches[i];
        if (!has_work(schedule->plan, stretch))
            continue;
        if (stretch->lanes == 0)
            return stretch;
        if (!busiest || work_per_lane(stretch) > work_per_lane(busiest))
            busiest = stretch;
    }
    return busiest;
}

bool schedule_next(struct schedule *schedule, struct stretch **place, struct job *job)
{
    const struct plan *plan = schedule->plan;
    if (!*place || !has_work(plan, *place)) {
        *place = choose_stretch(schedule);
        if (!*place)
            return false;
        (*place)->lanes++;
    }
    size_t position = (*place)->next++;
    *job = (struct job){plan->cases[position / plan->repeats], position % plan->repeats};
    return true;
}
