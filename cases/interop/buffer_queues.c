/* OpenCL's acquire and release, where only events order them against the work. */
#include "orchestrator/script/verbs/verbs.h"

/* Acquires, works and releases on different queues, which take turns at each part. */
static void several_queues(struct builder *b)
{
    struct process *queues[] = {b->consumer, on_queue(b->consumer, QUEUE_SECOND),
                                on_queue(b->consumer, *(const enum queue *)b->argument)};
    struct memory *frame = share_buffer(b, KiB(64));

    write_pattern(b->producer, frame);
    for (size_t round = 0; round < 3; round++) {
        struct process *taker = queues[round], *worker = queues[(round + 1) % 3],
                       *giver = queues[(round + 2) % 3];
        move_memory(b->producer, taker, frame);
        follow(worker, taker);
        transform(worker, frame);
        follow(giver, worker);
        pass_memory(giver, b->producer, frame);
        transform(b->producer, frame);
    }
}

/* The host waits for the releasing queue alone, so only its wait list covers the slow write. */
static void release_waits(struct builder *b)
{
    struct process *writer = on_queue(b->producer, QUEUE_SECOND);
    struct memory *frame = share_buffer(b, KiB(64));
    follow(writer, b->producer);
    write_pattern(writer, frame);
    finish(b->producer);

    start_race_on_host(writer, b->consumer);
    write_pattern(writer, frame);
    follow(b->producer, writer);
    release(b->producer, frame);
    tell(b->producer, DO_FINISH_QUEUE);
    acquire(b->consumer, frame);
    expect_content(b->consumer, frame);
}

static void acquire_waits(struct builder *b)
{
    struct process *waiter = on_queue(b->consumer, QUEUE_SECOND);
    struct link *ready = share_semaphore(b);
    struct memory *frame = share_buffer(b, KiB(64));
    write_pattern(b->producer, frame);

    start_race(b->producer, b->consumer);
    write_pattern(b->producer, frame);
    hand_over(b->producer, frame, ready);
    wait_link(waiter, ready);
    follow(b->consumer, waiter);
    acquire(b->consumer, frame);
    expect_content(b->consumer, frame);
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
