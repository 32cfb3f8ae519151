/*
 * Asking a worker and waiting for its reply, under supervision. A worker that crashes, hangs,
 * exits, talks nonsense or reports a failure ends the case, and is named with its step and call.
 */
#pragma once

#include "ipc/channel.h"
#include "orchestrator/ends/pool.h"

void worker_ask(struct worker *worker, const struct ipc_message *request);
/* Sends `worker->batch`. `mailbox` is for its OP_SEND step, or -1. */
void worker_ask_batch(struct worker *worker, int mailbox);
/* Returns the answer of the batch's last step. */
struct answer worker_await(struct worker *worker);

/* After its case has failed: whether it has tidied up, and answers. Ends no case. */
bool worker_has_recovered(struct worker *worker);

/* Lets it exit by itself. Anything but a prompt and clean exit ends the case. */
void worker_retire(struct worker *worker);

/* "consumer (OpenCL, pid 4711)" */
const char *worker_title(const struct worker *worker, uint32_t context);
