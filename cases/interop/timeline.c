/* Vulkan timeline semaphores: one counter, whoever looks at it. */
#include "cases/interop/moves.h"

static void expect_counter(const struct link *timeline)
{
    expect_state(timeline->near);
    expect_state(timeline->far);
}

/* Climbs past 32 bits in strides that every device allows (U-19). */
static void climb(const struct link *timeline)
{
    const uint64_t stride = (1U << 30) + 1;
    struct sync *sides[] = {timeline->far, timeline->near};
    uint64_t value = stride;

    host_signal(timeline->near, value);
    expect_counter(timeline);
    for (size_t turn = 0; turn < 4; turn++) {
        struct sync *side = sides[turn % 2];
        signal_sync(side->owner, side, value += stride);
        finish(side->owner);
        expect_counter(timeline);
    }
}

static void one_counter(struct builder *b)
{
    expect_counter(share_semaphore(b));
    climb(share_semaphore(b));
    climb(reversed(share_semaphore(b)));
}

static void wait_before_signal(struct builder *b)
{
    struct link *timeline = share_semaphore(b);

    host_signal(timeline->near, 4);
    start_race(b->producer, b->consumer);
    wait_sync(b->consumer, timeline->far, 5);
    signal_sync(b->producer, timeline->near, 9);
    expect_held_back(b->consumer);

    wait_sync(b->consumer, timeline->far, 9);
    wait_sync(b->consumer, timeline->far, 1);
    finish(b->consumer);
    expect_counter(timeline);
}

static void host_signal_releases_queue(struct builder *b)
{
    struct link *gate = share_semaphore(b);
    struct link *done = share_link(b->consumer, b->producer);

    wait_sync(b->consumer, gate->far, 2);
    signal_sync(b->consumer, done->near, 1);
    host_signal(gate->near, 1);
    try_wait(done->far, 1, 10e-3);
    host_signal(gate->near, 2);
    host_wait(done->far, 1);
}

static void host_waits(struct builder *b)
{
    struct link *timeline = share_semaphore(b);

    host_signal(timeline->near, 1);
    try_wait(timeline->far, 1, 0);
    try_wait(timeline->far, 2, 0);
    try_wait(timeline->far, 2, 2e-3);

    start_race(b->producer, b->consumer);
    signal_sync(b->producer, timeline->near, 3);
    host_wait(timeline->far, 2);
    expect_held_back(b->consumer);
}

/* A sync_fd is a copy of one binary state, so no driver may offer it for a timeline. */
static void no_sync_fd(struct builder *b)
{
    struct process *sides[] = {b->producer, b->consumer};
    require_offer(b->producer, OBJECT_TIMELINE, HANDLE_OPAQUE_FD, ABILITY_EXPORT);
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        emit(b, (struct instruction){DO_EXPECT_UNOFFERED, .who = sides[i]->party,
                                     .kind = chosen(OBJECT_TIMELINE),
                                     .memory.handle = HANDLE_SYNC_FD});
}

static const struct scenario scenarios[] = {
    {
        .name = "one_counter",
        .why = "Host and queue signals on either side show in both sides' 64-bit counter.",
        .rules = "VK-XSEM-12",
        .run = one_counter,
        .object = OBJECT_TIMELINE,
        .arrangements = BIT(PRODUCER_EXPORTS) | BIT(THIRD_EXPORTS),
    },
    {
        .name = "wait_before_signal",
        .why = "A wait submitted first is met by a later, greater value, and consumes nothing.",
        .rules = "VK-XSEM-13",
        .run = wait_before_signal,
        .object = OBJECT_TIMELINE,
    },
    {
        .name = "host_signal_releases_queue",
        .why = "Another process's host signal wakes a waiting queue, but only at its value.",
        .rules = "VK-XSEM-12 VK-XSEM-13",
        .run = host_signal_releases_queue,
        .object = OBJECT_TIMELINE,
    },
    {
        .name = "host_waits",
        .why = "A host wait times out below its value, and wakes when another process reaches it.",
        .rules = "VK-XSEM-14 VK-XSEM-12",
        .run = host_waits,
        .object = OBJECT_TIMELINE,
    },
    {
        .name = "no_sync_fd",
        .why = "The capability query looks at the semaphore type instead of answering for binary.",
        .rules = "VK-XSEM-01 VK-XSEM-05",
        .run = no_sync_fd,
        .object = OBJECT_TIMELINE,
    },
};
REGISTER_SCENARIOS(scenarios);
