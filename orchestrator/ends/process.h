/* One worker process: starting it, and making sure that it is gone. */
#pragma once

#include <sys/types.h>

#include "ipc/protocol.h"
#include "orchestrator/ends/log.h"
#include "orchestrator/ends/settings.h"
#include "orchestrator/ends/shortage.h"
#include "shared/catalogue/cause.h"
#include "shared/catalogue/check.h"

struct worker {
    struct end *end;
    pid_t pid;
    bool reaped;
    int exit_status; /* as waitpid() gives it, once reaped */
    int control;
    int mailbox; /* the sending end, lent to workers that have a handle for this one */
    struct progress *progress;
    bool greeted; /* in our protocol; remembered, since a driver may scribble on the progress */
    struct worker_log log;
    bool opened[CONTEXT_COUNT];
    unsigned counted_drivers; /* of progress->started_drivers */
    size_t earlier_cases;
    const char *failed_case; /* the latest that it has outlived, or NULL */
    struct footprint footprint;
    uint64_t earlier_oom_kills;

    /* Its part in the current case. */
    bool taken;
    bool offered_again; /* taken, but free for the next run of the same script */
    const char *roles[CONTEXT_COUNT];
    struct step batch[BATCH_LIMIT];
    struct stake stakes[BATCH_LIMIT]; /* of each step */
    size_t batch_size;
    bool busy;
};

/* Returns without waiting for the driver to load. On failure the worker still needs disposal. */
void worker_start(struct worker *worker, const struct machine_settings *settings);
/* Tells it to exit. */
void worker_hang_up(struct worker *worker);
/* If it has exited, its control socket then says so, even if a child of it holds the other end. */
void worker_notice_exit(struct worker *worker);
/* Gives it `seconds` to exit, then kills its process group. True if it exited in time. */
bool worker_reap(struct worker *worker, double seconds);
/* Kills it if need be, and frees everything. */
void worker_dispose(struct worker *worker);
