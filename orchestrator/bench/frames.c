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
    struct handle *inlet, *outlet;
};

typedef void frame_mover(struct stage *s, void *route);

static double time_burst(struct stage *s, frame_mover *move, void *route, size_t frames)
{
    double start = now();
    for (size_t i = 0; i < frames; i++)
        move(s, route);
    finish(s->producer);
    finish(s->consumer);
    join_all(s);
    return now() - start;
}

/* Enqueuing runs ahead of the device, so bursts grow until one takes long enough to count. */
static void time_frames(struct stage *s, frame_mover *move, void *route)
{
    const struct brief *brief = s->argument;
    size_t frames = RING_SLOTS;
    double seconds;
    time_burst(s, move, route, frames);
    while ((seconds = time_burst(s, move, route, frames)) < brief->seconds / 2)
        frames = (size_t)((double)frames * MIN(brief->seconds / seconds, STEEPEST_GROWTH));
    *brief->findings = (struct findings){{(double)frames / seconds}, frames};
}

static void work_on(struct actor *actor, struct memory *frame, struct link *in, struct link *out)
{
    take_over(actor, frame, in);
    transform(actor, frame);
    hand_over(actor, frame, out);
    leave_running(actor);
}

/* The producer refills the slot that the consumer gave back a turn ago, so the two overlap. */
static void turn_ring(struct stage *s, void *route)
{
    struct ring *ring = route;
    const struct slot *behind = &ring->slots[ring->turn % RING_SLOTS];
    const struct slot *ahead = &ring->slots[++ring->turn % RING_SLOTS];
    work_on(s->consumer, ahead->frame, ahead->filled, ahead->drained);
    work_on(s->producer, behind->frame, behind->drained, behind->filled);
    join_all(s);
}

static struct slot filled_slot(struct stage *s)
{
    const struct brief *brief = s->argument;
    struct slot slot = {0};
    if (s->test->scenario->object == OBJECT_SEMAPHORE) {
        slot.filled = share_link(s->producer, s->consumer);
        slot.drained = share_link(s->consumer, s->producer);
    }
    slot.frame = share_memory(s, (struct memory_spec){.size = brief->frame_size});
    write_pattern(s->producer, slot.frame);
    hand_over(s->producer, slot.frame, slot.filled);
    return slot;
}

void time_ring(struct stage *s)
{
    struct ring ring = {0};
    for (size_t i = 0; i < RING_SLOTS; i++)
        ring.slots[i] = filled_slot(s);
    work_on(s->consumer, ring.slots[0].frame, ring.slots[0].filled, ring.slots[0].drained);
    join_all(s);

    time_frames(s, turn_ring, &ring);

    for (size_t i = 0; i < RING_SLOTS; i++) {
        const struct slot *slot = &ring.slots[i];
        bool drained = i == ring.turn % RING_SLOTS;
        struct actor *reader = drained ? s->producer : s->consumer;
        take_over(reader, slot->frame, drained ? slot->drained : slot->filled);
        expect_content(reader, slot->frame);
    }
}

/* The socket is the back-pressure. Reading one frame back overlaps uploading the one before. */
static void copy_frame(struct stage *s, void *route)
{
    const struct copying *copying = route;
    transform(s->producer, copying->source);
    const struct region *whole = &copying->source->payload->regions[0];
    const struct access access = {.size = whole->size, .content = whole->content};
    start_reading(s->producer, copying->source);
    take_step(s->producer,
              (struct step){OP_SEND_DATA, .handle = copying->inlet->id, .access = access});
    leave_running(s->producer);

    take_step(s->consumer,
              (struct step){OP_RECEIVE_DATA, .count = 1, .objects = {copying->target->id},
                            .handle = copying->outlet->id, .access = access});
    copying->target->payload->regions[0] = *whole;
    transform(s->consumer, copying->target);
    leave_running(s->consumer);
}

void time_copying(struct stage *s)
{
    const struct brief *brief = s->argument;
    struct handle outlet = {s->producer, claim_id(s)};
    struct copying copying = {.outlet = &outlet};
    copying.inlet = new_handle(s->producer, HANDLE_OPAQUE_FD,
                               (struct step){OP_MAKE_STREAM, .count = 1, .objects = {outlet.id}});
    pass_handle(&outlet, s->consumer);
    copying.source = private_buffer(s->producer, brief->frame_size);
    copying.target = private_buffer(s->consumer, brief->frame_size);
    write_pattern(s->producer, copying.source);
    s->producer->reads = BY_TRANSFER;

    time_frames(s, copy_frame, &copying);
    expect_content(s->consumer, copying.target);
}
