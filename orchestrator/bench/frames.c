/*
 * Frames per second. Each side transforms every word of every frame on its device. Transforms
 * neither commute nor cancel, so what a buffer holds at the end vouches for all that led to it.
 */
#include <sys/param.h>

#include "orchestrator/bench/scripts.h"

enum {
    RING_SLOTS = 3,
    STEEPEST_GROWTH = 20,
};

struct slot {
    struct memory *frame;
    struct link *filled, *drained;
};

struct ring {
    struct slot slots[RING_SLOTS];
    size_t turn;
};

struct copying {
    struct memory *source, *target;
};

typedef void frame_mover(struct builder *b, void *route);

static double time_burst(struct builder *b, frame_mover *move, void *route, size_t frames)
{
    double start = now();
    for (size_t i = 0; i < frames; i++)
        move(b, route);
    finish(b->producer);
    finish(b->consumer);
    join_all(b->live);
    return now() - start;
}

/* Enqueuing runs ahead of the device, so bursts grow until one takes long enough to count. */
static void time_frames(struct builder *b, frame_mover *move, void *route)
{
    const struct brief *brief = b->argument;
    size_t frames = RING_SLOTS;
    double seconds;
    time_burst(b, move, route, frames);
    while ((seconds = time_burst(b, move, route, frames)) < brief->seconds / 2)
        frames = (size_t)((double)frames * MIN(brief->seconds / seconds, STEEPEST_GROWTH));
    *brief->findings = (struct findings){{(double)frames / seconds}, frames};
}

static void work_on(struct process *process, struct memory *frame, struct link *in,
                    struct link *out)
{
    take_over(process, frame, in);
    transform(process, frame);
    hand_over(process, frame, out);
    leave_running(process->builder->live, process->party.process);
}

/* The producer refills the slot that the consumer gave back a turn ago, so the two overlap. */
static void turn_ring(struct builder *b, void *route)
{
    struct ring *ring = route;
    const struct slot *behind = &ring->slots[ring->turn % RING_SLOTS];
    const struct slot *ahead = &ring->slots[++ring->turn % RING_SLOTS];
    work_on(b->consumer, ahead->frame, ahead->filled, ahead->drained);
    work_on(b->producer, behind->frame, behind->drained, behind->filled);
    join_all(b->live);
}

static struct slot filled_slot(struct builder *b)
{
    const struct brief *brief = b->argument;
    struct slot slot = {0};
    if (b->test->scenario->object == OBJECT_SEMAPHORE) {
        slot.filled = share_link(b->producer, b->consumer);
        slot.drained = share_link(b->consumer, b->producer);
    }
    slot.frame = share_memory(b, (struct memory_spec){.size = brief->frame_size});
    write_pattern(b->producer, slot.frame);
    hand_over(b->producer, slot.frame, slot.filled);
    return slot;
}

void time_ring(struct builder *b)
{
    struct ring ring = {0};
    for (size_t i = 0; i < RING_SLOTS; i++)
        ring.slots[i] = filled_slot(b);
    work_on(b->consumer, ring.slots[0].frame, ring.slots[0].filled, ring.slots[0].drained);
    join_all(b->live);

    time_frames(b, turn_ring, &ring);

    for (size_t i = 0; i < RING_SLOTS; i++) {
        const struct slot *slot = &ring.slots[i];
        bool drained = i == ring.turn % RING_SLOTS;
        struct process *reader = drained ? b->producer : b->consumer;
        take_over(reader, slot->frame, drained ? slot->drained : slot->filled);
        expect_content(reader, slot->frame);
    }
}

/* The socket is the back-pressure. Reading one frame back overlaps uploading the one before. */
static void copy_frame(struct builder *b, void *route)
{
    const struct copying *copying = route;
    transform(b->producer, copying->source);
    transmit(b->producer, copying->source, b->consumer, copying->target);
    transform(b->consumer, copying->target);
    leave_running(b->live, b->consumer->party.process);
}

void time_copying(struct builder *b)
{
    const struct brief *brief = b->argument;
    struct copying copying;
    copying.source = private_buffer(b->producer, brief->frame_size);
    copying.target = private_buffer(b->consumer, brief->frame_size);
    write_pattern(b->producer, copying.source);
    b->producer->reads = BY_TRANSFER;

    time_frames(b, copy_frame, &copying);
    expect_content(b->consumer, copying.target);
}
