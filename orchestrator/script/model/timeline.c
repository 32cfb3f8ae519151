/* Timelines, whose waits may be submitted before their signals. */
#include <inttypes.h>
#include <string.h>

#include "orchestrator/script/model/parts.h"

/* The least maxTimelineSemaphoreValueDifference that a device may have. */
static const uint64_t greatest_stride = INT32_MAX;

static struct sync_payload *timeline_of(struct model *m, const struct instruction *in, size_t index)
{
    return current_payload(m, &m->processes[in->who.process].objects[in->names[index]]);
}

const struct signal *signal_reaching(const struct sync_payload *timeline, uint64_t value)
{
    /* A forgotten signal is taken to order nothing, which can only refuse more. */
    static const struct signal long_ago;
    if (value <= timeline->forgotten)
        return &long_ago;
    const struct signal *earliest = NULL;
    for (size_t i = 0; i < KEPT_SIGNALS && timeline->signals[i].value >= value; i++)
        earliest = &timeline->signals[i];
    return earliest;
}

static void check_stride(struct model *m, const struct instruction *in, size_t index,
                         uint64_t value)
{
    struct sync_payload *timeline = timeline_of(m, in, index);
    for (size_t i = 0; i < KEPT_SIGNALS && timeline->signals[i].value > timeline->reached; i++)
        if (covers(&m->host, &timeline->signals[i].done))
            timeline->reached = timeline->signals[i].value;
    if (value > timeline->reached && value - timeline->reached > greatest_stride)
        refuse(m, TIMELINE_ORDER,
               "%" PRIu64 " is too far above %" PRIu64 ", which %s is known to "
               "have reached",
               value, timeline->reached, what(m, in->names[index]));
}

/* Meeting one wait may free the signal that meets another. */
static void meet_waits(struct model *m)
{
    for (size_t i = 0; i < m->unmet_count;) {
        struct unmet_wait wait = m->unmet[i];
        const struct signal *signal = signal_reaching(&m->syncs[wait.payload], wait.value);
        if (!signal || is_blocked(m, &signal->done)) {
            i++;
            continue;
        }
        struct model_process *waiter = &m->processes[wait.stamp.stream / QUEUE_COUNT];
        merge(&waiter->queues[wait.stamp.stream % QUEUE_COUNT], &signal->done);
        m->unmet[i] = m->unmet[--m->unmet_count];
        i = 0;
    }
}

uint64_t signal_timeline(struct model *m, const struct instruction *in, size_t index,
                         const struct clock *done)
{
    struct sync_payload *timeline = timeline_of(m, in, index);
    const struct signal *latest = &timeline->signals[0];
    uint64_t value = in->values[index] ? in->values[index] : latest->value + 1;
    if (value <= latest->value)
        refuse(m, TIMELINE_ORDER,
               "%s has been signalled with %" PRIu64 ", so %" PRIu64 " is no rise",
               what(m, in->names[index]), latest->value, value);
    if (!covers(done, &latest->done))
        refuse(m, TIMELINE_ORDER, "nothing orders this signal of %s after that of %" PRIu64,
               what(m, in->names[index]), latest->value);
    check_stride(m, in, index, value);

    timeline->forgotten = timeline->signals[KEPT_SIGNALS - 1].value;
    memmove(&timeline->signals[1], &timeline->signals[0], (KEPT_SIGNALS - 1) * sizeof *latest);
    timeline->signals[0] = (struct signal){value, *done};
    note_change(timeline, "signal", in->who.process);
    meet_waits(m);
    return value;
}

uint64_t wanted_value(struct model *m, const struct instruction *in, size_t index)
{
    uint64_t value =
        in->values[index] ? in->values[index] : timeline_of(m, in, index)->signals[0].value;
    if (value == 0)
        refuse(m, WAIT_WITHOUT_SIGNAL,
               "nothing has signalled %s, so the wait must name a value, as "
               "in %s@1",
               what(m, in->names[index]), what(m, in->names[index]));
    check_stride(m, in, index, value);
    return m->expected.values[index] = value;
}

void wait_timeline(struct model *m, const struct instruction *in, size_t index, struct stamp wait)
{
    uint64_t value = wanted_value(m, in, index);
    const struct sync_payload *timeline = timeline_of(m, in, index);
    const struct signal *signal = signal_reaching(timeline, value);
    note_waiting(m, in->who.process, signal ? &signal->done : NULL);
    if (signal) {
        merge(clock_of(m, in->who), &signal->done);
        return;
    }
    if (m->unmet_count == UNMET_WAIT_LIMIT)
        refuse(m, FORMAT_RULE, "at most %d waits may be ahead of their signals", UNMET_WAIT_LIMIT);
    m->unmet[m->unmet_count++] = (struct unmet_wait){wait, (uint16_t)(timeline - m->syncs), value};
}

void model_host_signal(struct model *m, const struct instruction *in)
{
    if (object_of(m, in->who.process, in->names[0], BIT(SORT_SYNC))->kind != OBJECT_TIMELINE)
        refuse(m, WRONG_OBJECT, "the host signals only timelines, and %s is none",
               what(m, in->names[0]));
    m->expected.values[0] = signal_timeline(m, in, 0, &m->host);
}
