/* More than two processes, or more than one frame in flight. */
#include "cases/interop/moves.h"

enum {
    RING_SLOTS = 3,
    RING_FRAMES = 3 * RING_SLOTS,
};

/* The extra consumer speaks the producer's API, so that mixed pairs feed both at once. */
static void fan_out(struct builder *b)
{
    struct process *consumers[] = {b->consumer,
                                   add_process(b, b->producer->api, "second_consumer")};
    struct link *ready[2];
    struct memory *frames[2];
    for (size_t i = 0; i < 2; i++) {
        ready[i] = share_link(b->producer, consumers[i]);
        frames[i] = frame_between(b->producer, consumers[i]);
    }

    start_race(b->producer, consumers[0]);
    for (size_t i = 0; i < 2; i++) {
        write_pattern(b->producer, frames[i]);
        release(b->producer, frames[i]);
    }
    signal_links(b->producer, ready, 2);
    for (size_t i = 0; i < 2; i++)
        take_over(consumers[i], frames[i], ready[i]);
    transform(consumers[1], frames[1]);
    expect_content(consumers[0], frames[0]);
    expect_content(consumers[1], frames[1]);
}

static void fan_in(struct builder *b)
{
    struct process *producers[] = {add_process(b, b->consumer->api, "quick_producer"), b->producer};
    struct link *ready[2];
    struct memory *frames[2];
    for (size_t i = 0; i < 2; i++) {
        ready[i] = share_link(producers[i], b->consumer);
        frames[i] = frame_between(producers[i], b->consumer);
    }

    write_pattern(producers[0], frames[0]);
    hand_over(producers[0], frames[0], ready[0]);
    start_race(producers[1], b->consumer);
    write_pattern(producers[1], frames[1]);
    hand_over(producers[1], frames[1], ready[1]);
    wait_links(b->consumer, ready, 2);
    acquire(b->consumer, frames[0]);
    acquire(b->consumer, frames[1]);
    expect_content(b->consumer, frames[1]);
    expect_content(b->consumer, frames[0]);
}

/* Producer, consumer's API, producer's API, consumer: each transforms and passes the frame on. */
static void chain(struct builder *b)
{
    enum {
        HOPS = 3
    };
    struct process *line[HOPS + 1] = {b->producer, add_process(b, b->consumer->api, "second"),
                                      add_process(b, b->producer->api, "third"), b->consumer};
    bool by_semaphore = b->test->scenario->object == OBJECT_SEMAPHORE;
    struct link *links[HOPS] = {NULL};
    for (size_t hop = 0; hop < HOPS && by_semaphore; hop++)
        links[hop] = share_link(line[hop], line[hop + 1]);
    struct memory *frame = frame_between(b->producer, b->consumer);
    give_memory(line[1], frame);
    give_memory(line[2], frame);

    write_pattern(b->producer, frame);
    if (by_semaphore)
        start_race(b->producer, b->consumer);
    for (size_t hop = 0; hop < HOPS; hop++) {
        transform(line[hop], frame);
        hand_over(line[hop], frame, links[hop]);
        take_over(line[hop + 1], frame, links[hop]);
    }
    expect_content(b->consumer, frame);
}

/* The producer submits no command, but only a wait and a signal. */
static void relayed(struct builder *b)
{
    struct process *writer = add_process(b, API_VULKAN, "writer");
    struct link *written =
        share_link_as(writer, b->producer, (struct sync_spec){OBJECT_SEMAPHORE, b->test->handle});
    struct link *ready = share_semaphore(b);
    struct memory *frame = frame_between(writer, b->consumer);

    finish(b->producer);
    start_race(writer, b->consumer);
    write_pattern(writer, frame);
    hand_over(writer, frame, written);
    wait_link(b->producer, written);
    signal_link(b->producer, ready);
    take_over(b->consumer, frame, ready);
    expect_content(b->consumer, frame);
}

struct slot {
    struct memory *frame;
    struct link *filled, *drained;
};

static void fill(struct process *producer, const struct slot *slot)
{
    write_pattern(producer, slot->frame);
    hand_over(producer, slot->frame, slot->filled);
}

/*
 * The slot's next frame is enqueued while a slow consumer has yet to read the current one. The
 * first frame and the last refill are races, which show that each side's waits hold it back.
 */
static void ring(struct builder *b)
{
    struct slot slots[RING_SLOTS];
    for (struct slot *slot = slots; slot < slots + RING_SLOTS; slot++) {
        slot->filled = share_link(b->producer, b->consumer);
        slot->drained = share_link(b->consumer, b->producer);
        slot->frame = frame_between(b->producer, b->consumer);
    }
    start_race(b->producer, b->consumer);
    for (size_t i = 0; i < RING_SLOTS; i++)
        fill(b->producer, &slots[i]);
    take_over(b->consumer, slots[0].frame, slots[0].filled);
    expect_content(b->consumer, slots[0].frame);

    for (size_t number = 0; number < RING_FRAMES; number++) {
        const struct slot *slot = &slots[number % RING_SLOTS];
        const struct slot *next = &slots[(number + 1) % RING_SLOTS];
        bool last = number + 1 == RING_FRAMES;

        if (last)
            start_race(b->consumer, b->producer);
        else
            slow_down(b->consumer, 6e-3);
        start_reading(b->consumer, slot->frame);
        hand_over(b->consumer, slot->frame, slot->drained);
        take_over(b->producer, slot->frame, slot->drained);
        fill(b->producer, slot);
        if (last)
            expect_held_back(b->producer);
        check_reading(b->consumer, slot->frame);
        take_over(b->consumer, next->frame, next->filled);
    }
}

static const struct scenario scenarios[] = {
    {
        .name = "fan_out",
        .why = "One signal command releases two consumer processes, each by its own semaphore.",
        .rules = "CL-SEM-06 CL-SEM-08 VK-XSEM-10",
        .run = fan_out,
        .crowded = true,
        .object = OBJECT_SEMAPHORE,
    },
    {
        .name = "fan_in",
        .why = "One wait on two producer processes lasts until the slower has finished.",
        .rules = "CL-SEM-07 VK-XSEM-10",
        .run = fan_in,
        .crowded = true,
        .object = OBJECT_SEMAPHORE,
    },
    {
        .name = "chain",
        .why = "Order and data cross four processes of alternating APIs, all waiting at once.",
        .rules = "CL-SEM-05 CL-SEM-08 CL-XMEM-05 VK-XSEM-10",
        .run = chain,
        .crowded = true,
        .object = OBJECT_SEMAPHORE,
        .pairs = CL_TO_VK | VK_TO_CL,
    },
    {
        .name = "chain",
        .why = "Four processes share one payload, each seeing what the one before it wrote.",
        .rules = "CL-XMEM-05 VK-XMEM-06",
        .run = chain,
        .crowded = true,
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
    {
        .name = "relayed",
        .why = "A signal follows the wait before it, though no command lies between them.",
        .rules = "VK-XSEM-10 CL-SEM-05 CL-SEM-08",
        .run = relayed,
        .object = OBJECT_SEMAPHORE,
        .pairs = CL_TO_VK | VK_TO_VK,
    },
    {
        .name = "relayed",
        .why = "A fence follows the wait of its submission, though that has no command.",
        .rules = "VK-XFENCE-03 VK-XSEM-10",
        .run = relayed,
        .object = OBJECT_FENCE,
        .pairs = VK_TO_VK,
    },
};
REGISTER_SCENARIOS(scenarios);
