/* The moves, and the pieces that they share. */
#pragma once

#include "orchestrator/explore/generator/draft.h"

/* objects.c */
move declare_buffer, declare_image, allocate_buffer, declare_part;

/* descriptors.c */
/* Exports the object, and brings the descriptor to `to` by some way. Returns its name. */
name_id deliver(struct draft *d, struct place source, struct party to);
/* Imports that descriptor as a new object. */
struct place import_as_new(struct draft *d, struct party to, name_id descriptor);
move watch_number;

/* links.c: a link is a way for one queue to hold another back, once. */
enum {
    LINK_LEGS = 2
};
struct link {
    struct leg {
        struct place near, far; /* with no names, a wait on the host */
        uint64_t awaited;       /* a value that the far side has been waiting for */
    } legs[LINK_LEGS];          /* the second is there if a third process passes the word on */
    struct leg decoy;           /* signalled too, and awaited in the same command or the next */
};
struct link prepare_link(struct draft *d, struct party from, struct party to);
/* On a timeline, the waiter may go first. It can then do nothing until the link is crossed. */
void wait_ahead(struct draft *d, struct link *link);
void cross_link(struct draft *d, const struct link *link);
bool is_host_link(const struct link *link);
/* One that only `party` has so far. */
struct place declare_sync(struct draft *d, struct party party, enum object_kind kind,
                          struct choice exports);
/* A new semaphore, timeline or fence that both have, by reference. */
struct leg share_sync(struct draft *d, struct party from, struct party to);
/* Returns the line for the caller to say, after any finish that must come before it. */
struct instruction prepare_reimport(struct draft *d, struct place target, name_id descriptor,
                                    bool temporary);
/* Imports the descriptor, as a new object or into one that is there. */
struct place take_sync(struct draft *d, struct party to, name_id descriptor);

/* signals.c */
move play_with_sync, stack_imports, signal_in_rounds, use_minus_one;

/* content.c */
move hand_memory_over, use_memory, check_reads, read_unread, race_without_memory;

/* lifetime.c */
move free_early, leave, loop_for_leaks, repeat_rounds, compare_identities;
