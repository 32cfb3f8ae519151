/* More than two processes, or more than one frame in flight. */
#include "cases/interop/moves.h"

enum {
    RING_SLOTS = 3,
    RING_FRAMES = 3 * RING_SLOTS,
};

/* The extra consumer speaks the producer's API, so that mixed pairs feed both at once. */
static void fan_out(struct stage *s)
{
    struct actor *consumers[] = {s->consumer, add_actor(s, s->producer->api, "second consumer")};
    struct link *ready[2];
    struct memory *frames[2];
    for (size_t i = 0; i < 2; i++) {
        ready[i] = share_link(s->producer, consumers[i]);
        frames[i] = frame_between(s->producer, consumers[i]);
    }

    start_race(s->producer, consumers[0]);
    for (size_t i = 0; i < 2; i++) {
        write_pattern(s->producer, frames[i]);
        release(s->producer, frames[i]);
    }
    signal_links(s->producer, ready, 2);
    for (size_t i = 0; i < 2; i++)
        take_over(consumers[i], frames[i], ready[i]);
    transform(consumers[1], frames[1]);
    expect_ordered(consumers[0], frames[0]);
    expect_content(consumers[1], frames[1]);
}

static void fan_in(struct stage *s)
{
    struct actor *producers[] = {add_actor(s, s->consumer->api, "quick producer"), s->producer};
    struct link *ready[2];
    struct memory *frames[2];
    for (size_t i = 0; i < 2; i++) {
        ready[i] = share_link(producers[i], s->consumer);
        frames[i] = frame_between(producers[i], s->consumer);
    }

    write_pattern(producers[0], frames[0]);
    hand_over(producers[0], frames[0], ready[0]);
    start_race(producers[1], s->consumer);
    write_pattern(producers[1], frames[1]);
    hand_over(producers[1], frames[1], ready[1]);
    wait_links(s->consumer, ready, 2);
    acquire(s->consumer, frames[0]);
    acquire(s->consumer, frames[1]);
    expect_ordered(s->consumer, frames[1]);
    expect_content(s->consumer, frames[0]);
}

/* Producer, consumer's API, producer's API, consumer: each transforms and passes the frame on. */
static void chain(struct stage *s)
{
    enum {
        HOPS = 3
    };
    struct actor *line[HOPS + 1] = {s->producer, add_actor(s, s->consumer->api, "second"),
                                    add_actor(s, s->producer->api, "third"), s->consumer};
    bool by_semaphore = s->test->scenario->object == OBJECT_SEMAPHORE;
    struct link *links[HOPS] = {NULL};
    for (size_t hop = 0; hop < HOPS && by_semaphore; hop++)
        links[hop] = share_link(line[hop], line[hop + 1]);
    struct memory *frame = frame_between(s->producer, s->consumer);
    give_memory(line[1], frame);
    give_memory(line[2], frame);

    write_pattern(s->producer, frame);
    if (by_semaphore)
        start_race(s->producer, s->consumer);
    for (size_t hop = 0; hop < HOPS; hop++) {
        transform(line[hop], frame);
        hand_over(line[hop], frame, links[hop]);
        take_over(line[hop + 1], frame, links[hop]);
    }
    (by_semaphore ? expect_ordered : expect_content)(s->consumer, frame);
}

struct slot {
    struct memory *frame;
    struct link *filled, *drained;
};

static void fill(struct actor *producer, const struct slot *slot)
{
    write_pattern(producer, slot->frame);
    hand_over(producer, slot->frame, slot->filled);
}

/*
 * The slot's next frame is enqueued while a slow consumer has yet to read the current one. The
 * first frame and the last refill are races, which show that each side's waits hold it back.
 */
static void ring(struct stage *s)
{
    struct slot slots[RING_SLOTS];
    for (struct slot *slot = slots; slot < slots + RING_SLOTS; slot++) {
        slot->filled = share_link(s->producer, s->consumer);
        slot->drained = share_link(s->consumer, s->producer);
        slot->frame = frame_between(s->producer, s->consumer);
    }
    calibrate_stall(s->consumer);
    start_race(s->producer, s->consumer);
    for (size_t i = 0; i < RING_SLOTS; i++)
        fill(s->producer, &slots[i]);
    take_over(s->consumer, slots[0].frame, slots[0].filled);
    expect_ordered(s->consumer, slots[0].frame);

    for (size_t number = 0; number < RING_FRAMES; number++) {
        const struct slot *slot = &slots[number % RING_SLOTS];
        const struct slot *next = &slots[(number + 1) % RING_SLOTS];
        bool last = number + 1 == RING_FRAMES;
        struct payload as_filled = *slot->frame->payload;
        struct memory frame_as_filled = *slot->frame;
        frame_as_filled.payload = &as_filled;

        if (last)
            start_race(s->consumer, s->producer);
        else
            slow_down(s->consumer, 6e-3);
        start_reading(s->consumer, slot->frame);
        hand_over(s->consumer, slot->frame, slot->drained);
        take_over(s->producer, slot->frame, slot->drained);
        fill(s->producer, slot);
        if (last)
            expect_held_back(s->producer);
        check_reading(s->consumer, &frame_as_filled);
        take_over(s->consumer, next->frame, next->filled);
    }
}

static const struct scenario scenarios[] = {
    {
        .name = "fan_out",
        .why = "One signal command releases two consumer processes, each by its own semaphore.",
        .rules = "CL-SEM-06 CL-SEM-08 VK-XSEM-10",
        .run = fan_out,
        .object = OBJECT_SEMAPHORE,
    },
    {
        .name = "fan_in",
        .why = "One wait on two producer processes lasts until the slower has finished.",
        .rules = "CL-SEM-07 VK-XSEM-10",
        .run = fan_in,
        .object = OBJECT_SEMAPHORE,
    },
    {
        .name = "chain",
        .why = "Order and data cross four processes of alternating APIs, all waiting at once.",
        .rules = "CL-SEM-05 CL-SEM-08 CL-XMEM-05 VK-XSEM-10",
        .run = chain,
        .object = OBJECT_SEMAPHORE,
        .pairs = CL_TO_VK | VK_TO_CL,
    },
    {
        .name = "chain",
        .why = "Four processes share one payload, each seeing what the one before it wrote.",
        .rules = "CL-XMEM-05 VK-XMEM-06",
        .run = chain,
        .object = OBJECT_BUFFER,
        .pairs = CL_TO_VK | VK_TO_CL,
    },
    {
        .name = "ring",
        .why =
            "Back-pressure keeps a producer from tearing frames that a slow consumer still reads.",
        .rules = "CL-SEM-08 CL-SEM-10 CL-SEM-05 VK-XSEM-10",
        .run = ring,
        .object = OBJECT_SEMAPHORE,
    },
};
REGISTER_SCENARIOS(scenarios);
