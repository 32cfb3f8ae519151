/* A wait holds the consumer back until a slow producer has signalled. */
#include "orchestrator/stage/script.h"

static void wait_orders_read(struct stage *s)
{
    struct link *ready = share_semaphore(s);
    struct memory *frame = share_buffer(s, KiB(64));

    write_pattern(s->producer, frame);
    start_race(s->producer, s->consumer);
    write_pattern(s->producer, frame);
    hand_over(s->producer, frame, ready);
    take_over(s->consumer, frame, ready);
    expect_ordered(s->consumer, frame);
}

static void wait_holds_back(struct stage *s)
{
    struct link *ready = share_semaphore(s);

    start_race(s->producer, s->consumer);
    signal_link(s->producer, ready);
    wait_link(s->consumer, ready);
    expect_held_back(s->consumer);
}

/* Each burst is enqueued behind one stall, so that only the semaphores keep its rounds in order. */
static void ping_pong(struct stage *s)
{
    struct link *ping = share_link(s->producer, s->consumer);
    struct link *pong = share_link(s->consumer, s->producer);
    struct memory *ball = share_buffer(s, KiB(16));

    write_pattern(s->producer, ball);
    for (int burst = 0; burst < 8; burst++) {
        slow_down(s->producer, 3e-3);
        for (int round = 0; round < 8; round++) {
            transform(s->producer, ball);
            hand_over(s->producer, ball, ping);
            take_over(s->consumer, ball, ping);
            transform(s->consumer, ball);
            hand_over(s->consumer, ball, pong);
            take_over(s->producer, ball, pong);
        }
        expect_content(s->producer, ball);
        finish(s->producer);
        finish(s->consumer);
    }
}

static const struct scenario scenarios[] = {
    {
        .name = "wait_orders_read",
        .why = "The consumer does not read before a slow producer has finished writing.",
        .rules = "CL-SEM-08 CL-SEM-05 CL-XSEM-05 VK-XSEM-10",
        .run = wait_orders_read,
        .object = OBJECT_SEMAPHORE,
        .arrangements = EVERY_EXPORTER | BIT(CROSS_CONTEXT),
    },
    {
        .name = "wait_holds_back",
        .why = "A wait orders work even where no memory can be shared.",
        .rules = "CL-SEM-08 CL-SEM-05 VK-XSEM-10",
        .run = wait_holds_back,
        .object = OBJECT_SEMAPHORE,
        .arrangements = EVERY_EXPORTER | BIT(CROSS_CONTEXT),
    },
    {
        .name = "ping_pong",
        .why = "Two semaphores keep many rounds in order; any two swapped change the result.",
        .rules = "CL-SEM-10 CL-SEM-11 CL-XSEM-05 VK-XSEM-10",
        .run = ping_pong,
        .object = OBJECT_SEMAPHORE,
        .arrangements = BIT(ANY_EXPORTER) | BIT(CROSS_CONTEXT),
    },
};
REGISTER_SCENARIOS(scenarios);
