/* Sequences that several scripts share. */
#pragma once

#include "orchestrator/stage/script.h"

/* Long enough that only the step's own deadline ends a wait. */
#define FOREVER 1e6

/* One signal and its wait, run to the end on both sides. */
void pass_signal(struct actor *from, struct actor *to, struct link *link);
/* The same behind a stall, which the waiter must not overtake. */
void expect_link_orders(struct actor *from, struct actor *to, struct link *link);

/* A link of two objects that the script has shared by itself. */
struct link *link_of(struct sync *near, struct sync *far);
/* An object of the producer's whose handle the consumer can import. Skips if there is none. */
struct sync *producers_own(struct stage *s);
/* A poisoned buffer that both have, and `first` has acquired. */
struct memory *frame_between(struct actor *first, struct actor *second);

/* Rounds of transforms by both sides, in an order that only two semaphores keep. */
void play_ping_pong(struct stage *s, int bursts);
/* A cycle for expect_no_descriptor_leak(): a new frame, handed over by a new semaphore. */
void share_frame_and_destroy(struct stage *s, void *unused);
