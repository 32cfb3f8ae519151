/* Semaphores used again and again, and several at a time. */
#include "cases/interop/moves.h"

enum {
    LIST_LENGTH = 3
};

static void ping_pong(struct builder *b)
{
    play_ping_pong(b, 6);
}

static void reuse(struct builder *b)
{
    struct link *ready = share_semaphore(b);

    for (int round = 0; round < 3; round++)
        pass_signal(b->producer, b->consumer, ready);
    expect_link_orders(b->producer, b->consumer, ready);
}

static void both_directions(struct builder *b)
{
    struct link *there = share_semaphore(b);

    pass_signal(b->producer, b->consumer, there);
    expect_link_orders(b->consumer, b->producer, reversed(there));
}

static void share_list(struct builder *b, struct link *links[LIST_LENGTH])
{
    for (size_t i = 0; i < LIST_LENGTH; i++)
        links[i] = share_semaphore(b);
}

/* The first round leaves a signal behind in any semaphore that the wait passed over. */
static void several_in_one_wait(struct builder *b)
{
    size_t slow = *(const size_t *)b->argument;
    struct link *links[LIST_LENGTH];
    share_list(b, links);

    signal_links(b->producer, links, LIST_LENGTH);
    wait_links(b->consumer, links, LIST_LENGTH);
    finish(b->consumer);
    for (size_t i = 0; i < LIST_LENGTH; i++)
        if (i != slow)
            signal_link(b->producer, links[i]);
    start_race(b->producer, b->consumer);
    signal_link(b->producer, links[slow]);
    wait_links(b->consumer, links, LIST_LENGTH);
    expect_held_back(b->consumer);
}

static void several_in_one_signal(struct builder *b)
{
    size_t watched = *(const size_t *)b->argument;
    struct link *links[LIST_LENGTH];
    share_list(b, links);

    start_race(b->producer, b->consumer);
    signal_links(b->producer, links, LIST_LENGTH);
    wait_link(b->consumer, links[watched]);
    expect_held_back(b->consumer);
    for (size_t i = 0; i < LIST_LENGTH; i++)
        if (i != watched)
            wait_link(b->consumer, links[i]);
    finish(b->consumer);
}

static const struct variant list_ends[] = {
    {"first", &(size_t){0}}, {"last", &(size_t){LIST_LENGTH - 1}}, {NULL}};

static const struct scenario scenarios[] = {
    {
        .name = "ping_pong",
        .why = "Two semaphores keep many rounds in order; any two swapped change the result.",
        .rules = "CL-SEM-10 CL-SEM-11 CL-SEM-08 CL-SEM-05 VK-XSEM-10",
        .run = ping_pong,
        .object = OBJECT_SEMAPHORE,
        .arrangements = BIT(ANY_EXPORTER) | BIT(CROSS_CONTEXT),
    },
    {
        .name = "ping_pong",
        .why = "Two timelines keep many rounds in order, each wait wanting a newer value.",
        .rules = "VK-XSEM-10 VK-XSEM-13",
        .run = ping_pong,
        .object = OBJECT_TIMELINE,
    },
    {
        .name = "reuse",
        .why = "A wait consumes its signal, so a later round still waits.",
        .rules = "CL-SEM-10 VK-XSEM-10",
        .run = reuse,
        .object = OBJECT_SEMAPHORE,
    },
    {
        .name = "reuse",
        .why = "A fence that was reset, by hand or by an export, holds a later round back.",
        .rules = "VK-XFENCE-03 VK-XFENCE-06 CL-XSEM-17",
        .run = reuse,
        .object = OBJECT_FENCE,
    },
    {
        .name = "both_directions",
        .why = "All sharers are one semaphore: the former waiter can signal it.",
        .rules = "CL-XSEM-05 VK-XSEM-04",
        .run = both_directions,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
    },
    {
        .name = "several_in_one_wait",
        .why = "A wait needs, and consumes, every semaphore in its list.",
        .rules = "CL-SEM-07 CL-SEM-10 VK-XSEM-10",
        .run = several_in_one_wait,
        .object = OBJECT_SEMAPHORE,
        .variants = list_ends,
    },
    {
        .name = "several_in_one_signal",
        .why = "A signal reaches every semaphore in its list, and none of them early.",
        .rules = "CL-SEM-06 CL-SEM-05 VK-XSEM-10",
        .run = several_in_one_signal,
        .object = OBJECT_SEMAPHORE,
        .variants = list_ends,
    },
};
REGISTER_SCENARIOS(scenarios);
