#include "orchestrator/run/schedule.h"

#include <stdlib.h>

#include "shared/catalogue/check.h"

enum {
    /* A second lane must start a crowd of its own, which only this many jobs pay for. */
    JOBS_WORTH_A_CROWD = 64
};

/* A position counts repeats: index in the order * repeats + repeat. */
struct stretch {
    size_t next, end;
    unsigned lanes;
    bool crowded;
};

static bool is_crowded(const struct test_case *test)
{
    return test->arrangement == THIRD_EXPORTS || (test->scenario && test->scenario->crowded);
}

static bool need_same_workers(const struct test_case *one, const struct test_case *other)
{
    if (one->single_process || other->single_process)
        return one->single_process && other->single_process;
    return one->producer == other->producer && one->consumer == other->consumer;
}

/* Of the plan's cases that are `crowded`, or of the others. Returns the length of the order. */
static size_t add_stretches(struct schedule *schedule, size_t ordered, bool crowded, bool apart)
{
    const struct plan *plan = schedule->plan;
    const struct test_case *previous = NULL;
    for (size_t i = 0; i < plan->count; i++) {
        if ((apart && is_crowded(plan->cases[i])) != crowded)
            continue;
        if (!previous || (!crowded && !need_same_workers(previous, plan->cases[i])))
            schedule->stretches[schedule->count++] =
                (struct stretch){ordered * plan->repeats, .crowded = crowded};
        schedule->order[ordered++] = i;
        schedule->stretches[schedule->count - 1].end = ordered * plan->repeats;
        previous = plan->cases[i];
    }
    return ordered;
}

struct schedule schedule_new(const struct plan *plan, size_t lanes)
{
    struct schedule schedule = {plan, must_alloc(plan->count * sizeof(size_t)),
                                must_alloc(plan->count * sizeof(struct stretch))};
    /* The crowd goes first, so that its workers can serve whatever its lane does next. */
    size_t ordered = add_stretches(&schedule, 0, true, lanes > 1);
    add_stretches(&schedule, ordered, false, lanes > 1);
    return schedule;
}

void schedule_free(struct schedule *schedule)
{
    free(schedule->order);
    free(schedule->stretches);
}

static bool has_work(const struct schedule *schedule, struct stretch *stretch)
{
    const struct plan *plan = schedule->plan;
    while (stretch->next < stretch->end &&
           plan_is_settled(plan, schedule->order[stretch->next / plan->repeats],
                           stretch->next % plan->repeats))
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
        if (!has_work(schedule, stretch))
            continue;
        if (stretch->lanes == 0)
            return stretch;
        if (stretch->crowded && work_per_lane(stretch) < JOBS_WORTH_A_CROWD)
            continue;
        if (!busiest || work_per_lane(stretch) > work_per_lane(busiest))
            busiest = stretch;
    }
    return busiest;
}

bool schedule_next(struct schedule *schedule, struct stretch **place, struct job *job)
{
    const struct plan *plan = schedule->plan;
    if (!*place || !has_work(schedule, *place)) {
        *place = choose_stretch(schedule);
        if (!*place)
            return false;
        (*place)->lanes++;
    }
    size_t position = (*place)->next++;
    *job = (struct job){plan->cases[schedule->order[position / plan->repeats]],
                        position % plan->repeats};
    return true;
}
