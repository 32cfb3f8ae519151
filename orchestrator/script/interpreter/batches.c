/* Getting steps to workers: consecutive steps for one worker travel as one message. */
#include <string.h>

#include "orchestrator/script/interpreter/parts.h"

static struct worker *send_gathered(struct interpreter *it)
{
    struct worker *worker = it->gathering;
    int mailbox = it->mailbox;
    it->gathering = NULL;
    it->mailbox = -1;
    if (worker)
        worker_ask_batch(worker, mailbox);
    return worker;
}

static void await_if_busy(struct worker *worker)
{
    if (worker && worker->busy)
        worker_await(worker);
}

void drop_gathered(struct interpreter *it)
{
    if (it->gathering)
        it->gathering->batch_size = 0;
    it->gathering = NULL;
    it->mailbox = -1;
}

void take_step(struct interpreter *it, struct party party, struct step step)
{
    const struct live_process *process = &it->processes[party.process];
    struct worker *worker = process->worker;
    if (it->gathering != worker || worker->batch_size == BATCH_LIMIT)
        await_if_busy(send_gathered(it));
    await_if_busy(worker);

    step.context = process->context;
    step.queue = process->end->api == API_VULKAN ? QUEUE_MAIN : party.queue;
    worker->stakes[worker->batch_size] = it->expected->stake;
    worker->batch[worker->batch_size++] = step;
    it->gathering = worker;
}

struct answer ask(struct interpreter *it, struct party party, struct step step)
{
    take_step(it, party, step);
    return worker_await(send_gathered(it));
}

struct step step_for(enum op op, const struct instruction *in)
{
    struct step step = {op, .count = in->count};
    memcpy(step.objects, in->names, sizeof step.objects);
    return step;
}

void destroy_id(struct interpreter *it, struct party party, object_id id)
{
    take_step(it, party, (struct step){OP_DESTROY, .count = 1, .objects = {id}});
}

/* A message carries one mailbox. */
void send_id(struct interpreter *it, struct party from, struct party to, object_id id)
{
    int mailbox = it->processes[to.process].worker->mailbox;
    if (it->mailbox != -1 && it->mailbox != mailbox)
        join(it, from.process);
    take_step(it, from, (struct step){OP_SEND, .handle = id});
    it->mailbox = mailbox;
    take_step(it, to, (struct step){OP_RECEIVE, .handle = id});
}

void leave_running(struct interpreter *it, process_id process)
{
    if (it->gathering == it->processes[process].worker)
        send_gathered(it);
}

void join(struct interpreter *it, process_id process)
{
    await_if_busy(send_gathered(it));
    await_if_busy(it->processes[process].worker);
}

void join_all(struct interpreter *it)
{
    for (process_id id = 1; id <= PROCESS_LIMIT; id++)
        join(it, id);
}

void start_lap(struct interpreter *it, process_id process)
{
    join(it, process);
    take_step(it, (struct party){process}, (struct step){OP_LAP});
}

uint64_t lap_nanoseconds(struct interpreter *it, process_id process)
{
    return answered_nanoseconds(ask(it, (struct party){process}, (struct step){OP_LAP}));
}
