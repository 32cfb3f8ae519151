/* What is ordered after what. A script is sequential, so the host has one clock for all. */
#include <sys/param.h>

#include "orchestrator/script/model/parts.h"

static uint32_t stream_of(struct model *m, struct party party)
{
    bool one_queue = process_of(m, party)->api == API_VULKAN;
    return party.process * QUEUE_COUNT + (one_queue ? QUEUE_MAIN : party.queue);
}

struct clock *clock_of(struct model *m, struct party party)
{
    return &m->processes[party.process].queues[stream_of(m, party) % QUEUE_COUNT];
}

bool has_passed(const struct clock *clock, struct stamp stamp)
{
    return clock->ticks[stamp.stream] >= stamp.tick;
}

bool covers(const struct clock *clock, const struct clock *earlier)
{
    for (size_t stream = 0; stream < STREAM_COUNT; stream++)
        if (clock->ticks[stream] < earlier->ticks[stream])
            return false;
    return true;
}

void merge(struct clock *clock, const struct clock *other)
{
    for (size_t stream = 0; stream < STREAM_COUNT; stream++)
        clock->ticks[stream] = MAX(clock->ticks[stream], other->ticks[stream]);
}

bool is_blocked(const struct model *m, const struct clock *clock)
{
    for (size_t i = 0; i < m->unmet_count; i++)
        if (has_passed(clock, m->unmet[i].stamp))
            return true;
    return false;
}

struct stamp enqueue(struct model *m, struct party party)
{
    uint32_t stream = stream_of(m, party);
    struct clock *clock = clock_of(m, party);
    struct model_process *process = &m->processes[party.process];
    merge(clock, &m->host);
    merge(clock, &process->followed[stream % QUEUE_COUNT]);
    process->following[stream % QUEUE_COUNT] = false;
    return (struct stamp){stream, ++clock->ticks[stream]};
}

/* A worker may wait for its queue before it records more, and would then hang. */
struct stamp enqueue_work(struct model *m, struct party party)
{
    if (is_blocked(m, clock_of(m, party)))
        refuse(m, UNMET_WAIT, "%s still waits for a timeline value that nothing has signalled",
               who(m, party.process));
    return enqueue(m, party);
}

void await_clock(struct model *m, process_id waiter, const struct clock *clock)
{
    if (is_blocked(m, clock))
        refuse(m, UNMET_WAIT,
               "%s would wait for ever, for a timeline value that nothing has "
               "signalled",
               who(m, waiter));
    merge(&m->host, clock);
}

void model_finish(struct model *m, const struct instruction *in)
{
    struct model_process *process = process_of(m, in->who);
    note_host_handover(m, in->who.process);
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
        await_clock(m, in->who.process, &process->queues[queue]);
        merge(&m->finished, &process->queues[queue]);
        process->following[queue] = false;
    }
}

void model_finish_queue(struct model *m, const struct instruction *in)
{
    note_host_handover(m, in->who.process);
    await_clock(m, in->who.process, clock_of(m, in->who));
    merge(&m->finished, clock_of(m, in->who));
}

/* The event goes into the wait list of the next command, so only that is ordered by it. */
void model_follow(struct model *m, const struct instruction *in)
{
    if (in->other.process != in->who.process)
        refuse(m, WRONG_OBJECT, "an event orders queues of one context, and %s is not %s",
               who(m, in->other.process), who(m, in->who.process));
    struct model_process *process = process_of(m, in->who);
    size_t queue = stream_of(m, in->who) % QUEUE_COUNT;
    if (process->following[queue])
        refuse(m, FORMAT_RULE,
               "a command follows one event, and this queue's next has one already");
    process->following[queue] = process->api == API_OPENCL;
    merge(&process->followed[queue], clock_of(m, in->other));
}
