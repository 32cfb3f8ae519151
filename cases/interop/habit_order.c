/* Order, with waits and signals submitted as applications submit them. */
#include "cases/interop/habit_sets.h"
#include "cases/interop/moves.h"

/* Each set takes the next that its queue has, so that a wait must hold back each of their stages.
 */
static enum route route_to_race(const struct builder *b)
{
    static const enum route reads[] = {BY_VERTEX,  BY_INDEX,  BY_INDIRECT,
                                       BY_UNIFORM, BY_KERNEL, BY_COPY};
    const struct habits *habits = b->argument;
    size_t turn = 0;
    while (habit_sets[turn].name && habit_sets[turn].argument != habits)
        turn++;
    while (route_traits[reads[turn % COUNT_OF(reads)]].family < habits->family)
        turn++;
    return reads[turn % COUNT_OF(reads)];
}

/* The first exchange also builds the pipelines, which would otherwise hide a missing wait. */
static void race(struct builder *b)
{
    const struct habits *habits = b->argument;
    adopt_habit_set(b);
    b->producer->writes = habits->family == FAMILY_TRANSFER ? BY_COPY : BY_KERNEL;
    b->consumer->reads = nearest_route(b->consumer, route_to_race(b));
    if (b->consumer->reads == BY_INDIRECT)
        b->producer->stroke.kind = CONTENT_COUNTS;
    struct link *ready = share_semaphore(b);
    struct memory *frame =
        share_memory(b, (struct memory_spec){.size = 96, .usage = USAGE_GRAPHICS});
    write_pattern(b->producer, frame);
    pass_memory(b->producer, b->consumer, frame);
    move_memory(b->consumer, b->producer, frame);

    start_race(b->producer, b->consumer);
    write_pattern(b->producer, frame);
    hand_over(b->producer, frame, ready);
    take_over(b->consumer, frame, ready);
    expect_content(b->consumer, frame);
}

/* A timeline has passed the value that is waited for, and the one that ends the wait is not first.
 */
static void any_of_three(struct builder *b)
{
    bool timelines = b->test->scenario->object == OBJECT_TIMELINE;
    struct link *links[] = {share_semaphore(b), share_semaphore(b), share_semaphore(b)};
    struct sync *awaited[] = {links[0]->far, links[1]->far, links[2]->far};

    start_race(b->producer, b->consumer);
    signal_sync(b->producer, links[1]->near, timelines ? 5 : 0);
    wait_any(awaited, COUNT_OF(awaited), timelines ? 3 : 0);
    expect_held_back(b->consumer);
}

#define RACE .name = "habits", .run = race, \
    .why = "A wait holds its reader back, however the wait and the signal are submitted."

static const struct scenario scenarios[] = {
    {
        RACE,
        .rules = "VK-XSEM-10 CL-SEM-08 CL-SEM-05 VK-HABIT-01 VK-HABIT-02",
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = VK_TO_CL | CL_TO_VK,
        .variants = habit_sets,
    },
    {
        RACE,
        .rules = "VK-XSEM-10 VK-HABIT-01 VK-HABIT-02",
        .object = OBJECT_SEMAPHORE,
        .pairs = VK_TO_VK,
        .variants = habit_sets,
    },
    {
        RACE,
        .rules = "VK-XSEM-13 VK-HABIT-01 VK-HABIT-02",
        .object = OBJECT_TIMELINE,
        .variants = submission_sets,
    },
    {
        RACE,
        .rules = "VK-HABIT-02 VK-HABIT-01",
        .object = OBJECT_FENCE,
        .variants = submission_sets,
    },
    {
        .name = "wait_any",
        .why = "A wait for any of several timelines ends when one is signalled, and no sooner.",
        .rules = "VK-HABIT-08 VK-XSEM-13",
        .run = any_of_three,
        .object = OBJECT_TIMELINE,
    },
    {
        .name = "wait_any",
        .why = "A wait for any of several fences ends when one is signalled, and no sooner.",
        .rules = "VK-HABIT-08 VK-XFENCE-03",
        .run = any_of_three,
        .object = OBJECT_FENCE,
        .handles = BIT(HANDLE_OPAQUE_FD),
    },
};
REGISTER_SCENARIOS(scenarios);
