/* Stalls and races: where a race's wait begins, and whether anything holds its waiter back. */
#include "orchestrator/script/model/parts.h"
#include "shared/race/judge.h"

/* Well within any step's deadline, which would otherwise blame the driver. */
static const uint64_t longest_backlog = 2 * (uint64_t)LONGEST_DELAY;

static struct stamp enqueue_stall(struct model *m, struct party party, uint64_t nanoseconds)
{
    struct model_process *process = process_of(m, party);
    if (m->race.open && m->race.slow.process == party.process)
        refuse(m, FORMAT_RULE, "%s cannot stall again during its race", who(m, party.process));
    if (has_passed(&m->host, process->latest_stall))
        process->stalled = 0;
    process->stalled += nanoseconds;
    if (process->stalled > longest_backlog)
        refuse(m, FORMAT_RULE, "%s has more than 2 s of unfinished stalls", who(m, party.process));
    return process->latest_stall = enqueue_work(m, party);
}

void model_stall(struct model *m, const struct instruction *in)
{
    enqueue_stall(m, in->who, in->nanoseconds);
}

static void count_race(struct model *m)
{
    if (m->race.open)
        refuse(m, FORMAT_RULE, "the previous race is not over: %s has yet to expect or expect-held",
               who(m, m->race.waiter.process));
    if (m->race.number == RACE_LIMIT)
        refuse(m, FORMAT_RULE, "a script may run at most %d races", RACE_LIMIT);
    m->race = (struct model_race){m->race.number + 1};
}

static void read_control(struct model *m, struct party waiter)
{
    name_id unchecked = process_of(m, waiter)->reading;
    if (unchecked)
        refuse(m, FORMAT_RULE, "%s has yet to check its read of %s", who(m, waiter.process),
               what(m, unchecked));
    enqueue_work(m, waiter);
}

void model_race(struct model *m, const struct instruction *in)
{
    if (in->who.process == in->other.process)
        refuse(m, FORMAT_RULE, "a race is between two processes or contexts");
    if (!reads_any_memory(in->route))
        refuse(m, FORMAT_RULE, "a race's control reads a buffer by kernel, copy, transfer or map");
    count_race(m);
    read_control(m, in->other);
    await_clock(m, in->other.process, clock_of(m, in->other));
    m->race.stall = enqueue_stall(m, in->who, 0);
    m->race.open = true;
    m->race.on_host = in->on_host;
    m->race.slow = in->who;
    m->race.waiter = in->other;
}

static void begin_wait(struct model *m)
{
    m->expected.begins_wait |= !m->race.waited;
    m->race.waited = true;
}

void note_waiting(struct model *m, process_id process, const struct clock *clock)
{
    if (m->race.open && m->race.waiter.process == process &&
        (!clock || has_passed(clock, m->race.stall)))
        begin_wait(m);
}

void note_host_handover(struct model *m, process_id process)
{
    if (m->race.open && m->race.on_host && m->race.slow.process == process)
        begin_wait(m);
}

/* The waiter's own write would be there whether it had waited or not. */
unsigned race_followed(struct model *m, struct party party)
{
    bool follows = m->race.open && party.process != m->race.waiter.process &&
                   has_passed(clock_of(m, party), m->race.stall);
    return follows ? m->race.number : 0;
}

bool end_race(struct model *m, struct party party)
{
    if (!m->race.open || m->race.waiter.process != party.process)
        return false;
    if (!m->race.waited || !has_passed(clock_of(m, party), m->race.stall))
        refuse(m, FORMAT_RULE,
               "the race ends here, but no wait holds %s back until the stall of %s "
               "is over",
               who(m, party.process), who(m, m->race.slow.process));
    m->race.open = false;
    return m->expected.ends_race = true;
}

void model_expect_held(struct model *m, const struct instruction *in)
{
    read_control(m, in->who);
    if (!end_race(m, in->who))
        refuse(m, FORMAT_RULE, "expect-held ends a race in which %s is the waiter",
               who(m, in->who.process));
    await_clock(m, in->who.process, clock_of(m, in->who));
}

void model_race_event(struct model *m, const struct instruction *in)
{
    require_api(m, in, API_OPENCL);
    if (in->who.queue == QUEUE_OUT_OF_ORDER)
        refuse(m, UNORDERED_QUEUES, "only an in-order queue orders a signal with no wait list");
    count_race(m);
    enqueue_stall(m, in->who, 0);
    model_signal(m, in);
    await_clock(m, in->who.process, clock_of(m, in->who));
}
