#include "cases/interop/moves.h"

void pass_signal(struct actor *from, struct actor *to, struct link *link)
{
    signal_link(from, link);
    wait_link(to, link);
    finish(to);
    finish(from);
}

void expect_link_orders(struct actor *from, struct actor *to, struct link *link)
{
    start_race(from, to);
    signal_link(from, link);
    wait_link(to, link);
    expect_held_back(to);
    finish(to);
    finish(from);
}

struct link *link_of(struct sync *near, struct sync *far)
{
    struct link *link = case_alloc(sizeof *link);
    *link = (struct link){.near = near, .far = far};
    return link;
}

struct sync *producers_own(struct stage *s)
{
    struct sync_spec spec = sync_spec_of(s);
    require_offer(s->producer->api, spec.kind, spec.handle, "export");
    return create_exportable(choose_exporter(s->producer, s->consumer, spec.kind, spec.handle));
}

struct memory *frame_between(struct actor *first, struct actor *second)
{
    struct memory_spec spec = {.size = KiB(16), .handle = memory_handle(first->stage)};
    struct memory *frame =
        allocate(choose_exporter(first, second, OBJECT_BUFFER, spec.handle), spec);
    give_memory(first, frame);
    give_memory(second, frame);
    acquire(first, frame);
    return frame;
}

static void rally(struct actor *from, struct actor *to, struct memory *ball, struct link *link)
{
    transform(from, ball);
    hand_over(from, ball, link);
    take_over(to, ball, link);
}

static void rally_there_and_back(struct actor *server, struct actor *receiver, struct memory *ball,
                                 struct link *there, struct link *back, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        rally(server, receiver, ball, there);
        rally(receiver, server, ball, back);
    }
}

/* Leaves the ball with the receiver. */
static void race_a_rally(struct actor *server, struct actor *receiver, struct memory *ball,
                         struct link *there, struct link *back)
{
    start_race(server, receiver);
    rally_there_and_back(server, receiver, ball, there, back, 1);
    rally(server, receiver, ball, there);
    expect_ordered(receiver, ball);
    finish(server);
    finish(receiver);
}

/*
 * A burst is enqueued behind a stall, so a single wait that lets go early runs its transform out
 * of turn. A driver that blocks keeps the turns with no wait at all, so each side then serves in a
 * race.
 */
void play_ping_pong(struct stage *s, int bursts)
{
    struct link *ping = share_link(s->producer, s->consumer);
    struct link *pong = share_link(s->consumer, s->producer);
    struct memory *ball = share_buffer(s, KiB(16));

    write_pattern(s->producer, ball);
    for (int burst = 0; burst < bursts; burst++) {
        slow_down(s->producer, 20e-3);
        rally_there_and_back(s->producer, s->consumer, ball, ping, pong, 20);
        expect_content(s->producer, ball);
        finish(s->producer);
        finish(s->consumer);
    }
    race_a_rally(s->producer, s->consumer, ball, ping, pong);
    race_a_rally(s->consumer, s->producer, ball, pong, ping);
}

void share_frame_and_destroy(struct stage *s, void *unused)
{
    (void)unused;
    struct link *ready = share_semaphore(s);
    struct memory *frame = frame_between(s->producer, s->consumer);

    write_pattern(s->producer, frame);
    hand_over(s->producer, frame, ready);
    take_over(s->consumer, frame, ready);
    expect_content(s->consumer, frame);
    finish(s->producer);
    finish(s->consumer);
    discard_memory(s, frame);
    destroy_link(ready);
}
