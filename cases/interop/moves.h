/* Sequences that several scenarios share. */
#pragma once

#include "orchestrator/script/verbs/verbs.h"

/* One signal and its wait, run to the end on both sides. */
void pass_signal(struct process *from, struct process *to, struct link *link);
/* The same behind a stall, which the waiter must not overtake. */
void expect_link_orders(struct process *from, struct process *to, struct link *link);

/* A poisoned buffer that both have, and `first` has acquired. */
struct memory *frame_between(struct process *first, struct process *second);

/* The route, or for an OpenCL process a kernel in place of one that only Vulkan has. */
enum route nearest_route(const struct process *process, enum route route);
struct manner {
    enum route write, read;
    struct stroke stroke;
};
/* Writes the memory and passes it, by the routes nearest to those. */
void send_as(struct process *from, struct process *to, struct memory *memory, struct manner manner);

/* Rounds of transforms by both sides, in an order that only two semaphores keep. */
void play_ping_pong(struct builder *b, int bursts);
/* In each cycle a new frame, handed over by a new semaphore. */
void expect_no_leak_with_memory(struct builder *b, unsigned cycles);
