/* OpenCL's acquire and release, where only events order them against the work. */
#include "orchestrator/stage/script.h"

/* Acquires, works and releases on different queues, which take turns at each part. */
static void several_queues(struct stage *s)
{
    struct actor *queues[] = {s->consumer, on_queue(s->consumer, QUEUE_SECOND),
                              on_queue(s->consumer, *(const enum queue *)s->argument)};
    struct memory *frame = share_buffer(s, KiB(64));

    write_pattern(s->producer, frame);
    for (size_t round = 0; round < 3; round++) {
        struct actor *taker = queues[round], *worker = queues[(round + 1) % 3],
                     *giver = queues[(round + 2) % 3];
        move_memory(s->producer, taker, frame);
        follow(worker, taker);
        transform(worker, frame);
        follow(giver, worker);
        pass_memory(giver, s->producer, frame);
        transform(s->producer, frame);
    }
}

/* The host waits for the releasing queue alone, so only its wait list covers the slow write. */
static void release_waits(struct stage *s)
{
    struct actor *writer = on_queue(s->producer, QUEUE_SECOND);
    struct memory *frame = share_buffer(s, KiB(64));
    follow(writer, s->producer);
    write_pattern(writer, frame);
    finish(s->producer);

    start_race(writer, s->consumer);
    write_pattern(writer, frame);
    follow(s->producer, writer);
    note_wait(s->consumer);
    release(s->producer, frame);
    take_step(s->producer, (struct step){OP_FINISH_QUEUE});
    acquire(s->consumer, frame);
    expect_ordered(s->consumer, frame);
}

static void acquire_waits(struct stage *s)
{
    struct actor *waiter = on_queue(s->consumer, QUEUE_SECOND);
    struct link *ready = share_semaphore(s);
    struct memory *frame = share_buffer(s, KiB(64));
    write_pattern(s->producer, frame);

    start_race(s->producer, s->consumer);
    write_pattern(s->producer, frame);
    hand_over(s->producer, frame, ready);
    wait_link(waiter, ready);
    follow(s->consumer, waiter);
    acquire(s->consumer, frame);
    expect_ordered(s->consumer, frame);
}

static const struct variant orders[] = {
    {"in_order", &(const enum queue){QUEUE_MAIN}},
    {"out_of_order", &(const enum queue){QUEUE_OUT_OF_ORDER}},
    {NULL},
};

static const struct scenario scenarios[] = {
    {
        .name = "several_queues",
        .why = "An acquire or a release on one queue covers work on the context's other queues.",
        .rules = "CL-XMEM-12 CL-XMEM-11 CL-XMEM-03 CL-XMEM-04",
        .run = several_queues,
        .object = OBJECT_BUFFER,
        .pairs = CL_TO_CL | VK_TO_CL,
        .variants = orders,
    },
    {
        .name = "release_waits",
        .why = "A release publishes a slow write on another queue, which its wait list names.",
        .rules = "CL-XMEM-12 CL-XMEM-04",
        .run = release_waits,
        .object = OBJECT_BUFFER,
        .pairs = CL_TO_CL | CL_TO_VK,
    },
    {
        .name = "acquire_waits",
        .why = "An acquire follows a semaphore wait on another queue, which its wait list names.",
        .rules = "CL-XMEM-12 CL-XMEM-03",
        .run = acquire_waits,
        .object = OBJECT_BUFFER,
        .pairs = VK_TO_CL,
    },
};
REGISTER_SCENARIOS(scenarios);
