/*
 * Judges what the checking layers tell of a program. It never looks at what the device did, only at
 * what was ordered after what. Events must come in the order in which they were sent.
 */
#pragma once

#include "orchestrator/check/judge/ledger.h"

struct judge;
struct process;

/* With `readers_may_share`, it takes a write to make two sides' holds a mistake. */
struct judge *judge_new(struct ledger *ledger, bool readers_may_share);
/* The findings' deeds go with it. */
void judge_free(struct judge *judge);

struct process *judge_add_process(struct judge *judge, pid_t pid);
void judge_end_process(struct judge *judge, struct process *process);
/* Whether a process that has used an API has yet to end. */
bool judge_has_live_users(const struct judge *judge);

void judge_event(struct judge *judge, struct process *process, const struct event *event);
/* Takes the descriptor, which may be -1. */
void judge_attached(struct judge *judge, struct process *process, const struct event *event,
                    const void *attachment, size_t size, int fd);

/* Gives up on signals that a host has seen by `time`, and no process has told of. */
void judge_catch_up(struct judge *judge, double time);
/* Notes what was exported to something that was not followed. */
void judge_conclude(struct judge *judge);
/* Reports it if a host waits for a signal that is not submitted, and none has been since `time`. */
bool judge_is_stuck(struct judge *judge, double time);
