/* One lane: a forked process that runs the jobs it is sent, and answers each with a record. */
#pragma once

#include <jansson.h>
#include <signal.h>
#include <sys/types.h>

#include "orchestrator/run/schedule.h"

struct lane {
    pid_t pid; /* 0 when there is no process */
    int socket;
    char *received; /* the part of a record that has arrived */
    size_t received_size;
    volatile unsigned *pulse; /* shared with it; see share_pulse() */
};

/* The lane runs with the signal mask `mask`. Returns false and sets errno on failure. */
bool lane_start(struct lane *lane, uint64_t seed, const sigset_t *mask);
/* If the lane has died, this is silent: lane_has_ended() tells. */
void lane_send(const struct lane *lane, const struct job *job);
/* Tells the lane to stop its workers and exit. */
void lane_dismiss(struct lane *lane);

/* Never blocks. Returns a record once the whole of it has arrived, and until then NULL. */
json_t *lane_receive(struct lane *lane);

/* Never blocks. Whether the process has exited or is stopped, and if so its wait status. */
bool lane_has_ended(const struct lane *lane, siginfo_t *how);
/* Kills the process, if there is one, and its workers with it. */
void lane_destroy(struct lane *lane);
