#include "cases/interop/moves.h"

void pass_signal(struct process *from, struct process *to, struct link *link)
{
    signal_link(from, link);
    wait_link(to, link);
    finish(to);
    finish(from);
}

void expect_link_orders(struct process *from, struct process *to, struct link *link)
{
    start_race(from, to);
    signal_link(from, link);
    wait_link(to, link);
    expect_held_back(to);
    finish(to);
    finish(from);
}

struct memory *frame_between(struct process *first, struct process *second)
{
    return share_between(first, second, (struct memory_spec){.size = KiB(16)});
}

enum route nearest_route(const struct process *process, enum route route)
{
    return process->api != API_VULKAN && route_has(route, VULKAN_ONLY) ? BY_KERNEL : route;
}

void send_as(struct process *from, struct process *to, struct memory *memory, struct manner manner)
{
    from->writes = nearest_route(from, manner.write);
    from->stroke = manner.stroke;
    to->reads = nearest_route(to, manner.read);
    write_pattern(from, memory);
    pass_memory(from, to, memory);
}

static void rally(struct process *from, struct process *to, struct memory *ball, struct link *link)
{
    transform(from, ball);
    hand_over(from, ball, link);
    take_over(to, ball, link);
}

static void rally_there_and_back(struct process *server, struct process *receiver,
                                 struct memory *ball, struct link *there, struct link *back)
{
    rally(server, receiver, ball, there);
    rally(receiver, server, ball, back);
}

/* Leaves the ball with the receiver. */
static void race_a_rally(struct process *server, struct process *receiver, struct memory *ball,
                         struct link *there, struct link *back)
{
    start_race(server, receiver);
    rally_there_and_back(server, receiver, ball, there, back);
    rally(server, receiver, ball, there);
    expect_content(receiver, ball);
    finish(server);
    finish(receiver);
}

/*
 * A burst is enqueued behind a stall, so a single wait that lets go early runs its transform out
 * of turn. A driver that blocks keeps the turns with no wait at all, so each side then serves in a
 * race.
 */
void play_ping_pong(struct builder *b, int bursts)
{
    struct link *ping = share_link(b->producer, b->consumer);
    struct link *pong = share_link(b->consumer, b->producer);
    struct memory *ball = share_buffer(b, KiB(16));

    write_pattern(b->producer, ball);
    begin_repeat(b, bursts);
    slow_down(b->producer, 20e-3);
    /* No block, since the imports of a burst's sync_fds are all alive at once. */
    for (int round = 0; round < 20; round++)
        rally_there_and_back(b->producer, b->consumer, ball, ping, pong);
    expect_content(b->producer, ball);
    finish(b->producer);
    finish(b->consumer);
    end_block(b);
    race_a_rally(b->producer, b->consumer, ball, ping, pong);
    race_a_rally(b->consumer, b->producer, ball, pong, ping);
}

void expect_no_leak_with_memory(struct builder *b, unsigned cycles)
{
    begin_leak_loop(b, cycles);
    struct link *ready = share_semaphore(b);
    struct memory *frame = frame_between(b->producer, b->consumer);

    write_pattern(b->producer, frame);
    hand_over(b->producer, frame, ready);
    take_over(b->consumer, frame, ready);
    expect_content(b->consumer, frame);
    finish(b->producer);
    finish(b->consumer);
    discard_memory(b, frame);
    destroy_link(ready);
    end_block(b);
}
