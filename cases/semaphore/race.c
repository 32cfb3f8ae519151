#include "cases/semaphore/race.h"

#include <math.h>

#include "shared/race/judge.h"

#define SHORTEST_HOLD 0.001
/* What outlasts every hold up to this one is blocked by it, not merely slow. */
#define BLOCKING_HOLD 0.016
#define LONGEST_HOLD 0.4
/* On a busy machine a long race settles for the laps that fit into this time. */
#define ENOUGH_SECONDS 8.0
enum {
    BYTES = 1024,
    TRIES_AT_LONGEST = 3,
};

struct race_state {
    struct buffer *shared, *private, *copy;
    double started, hold_seconds;
    unsigned misses_at_longest, long_blocks;
    bool seemed_to_lead;
    enum {
        NOT_KNOWN,
        SIGNAL_RETURNS,
        SIGNAL_BLOCKS
    } manner;
    struct race_history history;
    /* The current lap. */
    double hold_started;
    struct gate *gate;
    cl_event half_stalled, waited;
    struct race_observation seen;
    const char *overtaker; /* the first command seen to complete during the hold */
};

/* What a follower leaves to be checked once `done` completes: host data, or else a buffer. */
struct trace {
    cl_event done;
    const struct buffer *buffer;
    void *data;
};

static struct trace follow(const struct race *race, struct buffer *buffer, cl_event after)
{
    const struct fixture *f = race->consumer;
    cl_bool blocking = race->lap % 3 == 2;
    struct trace trace = {.buffer = buffer};
    cl_event *done = event_slot();
    if (race->follower == FOLLOW_WITH_KERNEL || race->follower == FOLLOW_WITH_ANY)
        return (struct trace){enqueue_transform(f, buffer, after), buffer};
    if (race->follower == FOLLOW_WITH_COPY) {
        struct buffer *copy = race->state->copy;
        copy->expected = buffer->expected;
        trace.buffer = copy;
        CL_OK(
            clEnqueueCopyBuffer(f->queue, buffer->mem, copy->mem, 0, 0, BYTES, AFTER(after), done));
    } else if (race->follower == FOLLOW_WITH_READ) {
        trace.data = host_pattern(pattern_poison(), BYTES);
        CL_OK(clEnqueueReadBuffer(f->queue, buffer->mem, blocking, 0, BYTES, trace.data,
                                  AFTER(after), done));
    } else if (race->follower == FOLLOW_WITH_MAP) {
        trace.data = CL_MAKE(clEnqueueMapBuffer, f->queue, buffer->mem, blocking, CL_MAP_READ, 0,
                             BYTES, AFTER(after), done);
    } else if (race->follower == FOLLOW_WITH_WRITE) {
        will_hold(buffer, next_pattern(f));
        CL_OK(clEnqueueWriteBuffer(f->queue, buffer->mem, blocking, 0, BYTES,
                                   host_pattern(buffer->expected.current, BYTES), AFTER(after),
                                   done));
    } else {
        struct pattern source = next_pattern(f);
        cl_uint word = pattern_word(source, 0);
        will_hold(buffer, (struct pattern){.offset = word, .generation = source.generation});
        CL_OK(clEnqueueFillBuffer(f->queue, buffer->mem, &word, sizeof word, 0, BYTES, AFTER(after),
                                  done));
    }
    trace.done = *done;
    return trace;
}

static void unmap_trace(const struct race *race, struct trace trace)
{
    cl_command_queue queue = race->consumer->queue;
    if (race->follower != FOLLOW_WITH_MAP)
        return;
    CL_OK(clEnqueueUnmapMemObject(queue, trace.buffer->mem, trace.data, 0, NULL, NULL));
    CL_OK(clFinish(queue));
}

static void run_control(const struct race *race)
{
    struct trace trace = follow(race, race->state->private, NULL);
    await(trace.done);
    unmap_trace(race, trace);
}

/* Half of a stall is still to run after this turns false, which allows for a late status. */
static bool is_held(const struct race_state *state)
{
    return state->gate ? gate_is_shut(state->gate) : !has_ended(state->half_stalled);
}

static bool is_early(const struct race_state *state)
{
    return is_held(state) && now() - state->hold_started < state->hold_seconds / 2;
}

static void start_lap(struct race *race)
{
    struct race_state *state = race->state;
    state->seen = (struct race_observation){.stall = (race->gated ? 1 : 2) * state->hold_seconds,
                                            .pending_is_certain = true,
                                            .gated = race->gated};
    state->hold_started = now();
    if (race->gated) {
        state->gate = shut_gate(race->writer, state->hold_seconds);
    } else {
        state->half_stalled = stall(race->writer, state->hold_seconds);
        stall(race->writer, state->hold_seconds);
    }
    race->written =
        enqueue_pattern(race->writer, state->shared, race->gated ? gate_event(state->gate) : NULL);
    CL_OK(clFlush(race->writer->queue));
    double control_started = now();
    run_control(race);
    state->seen.control = now() - control_started;
    state->seen.control_overtook = is_early(state);
}

static enum stall_progress hold_progress(const struct race *race)
{
    const struct race_state *state = race->state;
    if (is_early(state))
        return STALL_RUNNING;
    return !is_held(state) && ends_within(race->written, state->hold_seconds / 8) ? STALL_OVER
                                                                                  : STALL_ENDING;
}

void race_wait(struct race *race, struct operands operands)
{
    struct race_state *state = race->state;
    if (is_held(state))
        state->manner = SIGNAL_RETURNS;
    state->seen.at_wait = hold_progress(race);
    state->seen.waited = now() - state->hold_started;
    state->waited = enqueue_wait(race->consumer, operands);
}

void discount_unless_held(struct race *race)
{
    race->state->seen.blocked_after_wait |= !is_held(race->state);
}

static void note_completion(struct race_state *state, const char *what)
{
    if (state->seen.pending_at_finish)
        return;
    state->seen.finished = now() - state->hold_started;
    state->seen.pending_at_finish = is_held(state);
    state->overtaker = what;
}

static void await_after_hold(struct race_state *state, cl_event event, const char *what)
{
    await(event);
    note_completion(state, what);
}

static enum race_finding finish_lap(const struct race *race)
{
    struct race_state *state = race->state;
    if (race->lap % FEW_LAPS == FEW_LAPS - 2) {
        CL_OK(clFinish(race->consumer->queue));
        note_completion(state, "clFinish after the semaphore wait");
    }
    struct trace trace = follow(race, state->shared, race->follow_by_event ? state->waited : NULL);
    /* Only the event that is awaited first can be caught early, so they take turns. */
    if (race->lap % 4 == 3)
        await_after_hold(state, state->waited, "the semaphore wait");
    await_after_hold(state, trace.done, "the command after the semaphore wait");

    enum race_finding finding = judge_race(&state->history, &state->seen);
    if (finding == RACE_OVERTAKEN)
        fail_as(FAILURE_ORDER,
                "in lap %u %s completed while the write that it must follow was still behind %s",
                race->lap + 1, state->overtaker,
                race->gated ? "an unset user event" : "running kernels");

    const char *what = case_printf("in lap %u the memory used after the wait", race->lap + 1);
    if (trace.data)
        expect_data(&trace.buffer->expected, trace.data, 0, BYTES, what);
    await(race->written);
    await(state->waited);
    if (!trace.data)
        expect_buffer(race->consumer, trace.buffer, what);
    unmap_trace(race, trace);
    return finding;
}

static void count_lap(struct race *race, enum race_finding finding)
{
    struct race_state *state = race->state;
    state->seemed_to_lead |= finding == RACE_LEAD_UNCONFIRMED;
    if (finding == RACE_SIGNAL_BLOCKED && state->manner == NOT_KNOWN &&
        state->hold_seconds >= BLOCKING_HOLD)
        state->manner = SIGNAL_BLOCKS;
    if (finding == (state->manner == SIGNAL_BLOCKS ? RACE_SIGNAL_BLOCKED : RACE_HELD)) {
        race->lap++;
        state->misses_at_longest = state->long_blocks = 0;
        state->hold_seconds = fmax(SHORTEST_HOLD, state->hold_seconds * 0.7);
        return;
    }
    if (finding == RACE_WAITER_BLOCKED && state->hold_seconds >= 4 * BLOCKING_HOLD &&
        ++state->long_blocks == TRIES_AT_LONGEST)
        inconclusive("%s", race_doubt(finding));
    if (!race->gated && finding == RACE_CONTROL_LATE &&
        state->hold_seconds >= (race->lap == 0 ? BLOCKING_HOLD : LONGEST_HOLD)) {
        if (race->follower == FOLLOW_WITH_ANY)
            race->follower = FOLLOW_WITH_READ;
        else
            race->gated = true;
        state->manner = NOT_KNOWN;
        state->hold_seconds = SHORTEST_HOLD;
        return;
    }
    if (state->hold_seconds >= LONGEST_HOLD && ++state->misses_at_longest == TRIES_AT_LONGEST)
        inconclusive("%s, even with a hold of %g s", race_doubt(finding), LONGEST_HOLD);
    state->hold_seconds = fmin(LONGEST_HOLD, state->hold_seconds * 2);
}

/* Kernels are compiled at their first launch, which must not fall into a lap. */
static void warm_up(struct race *race)
{
    struct race_state *state = race->state = case_alloc(sizeof *state);
    state->shared = poisoned_buffer(race->writer, BYTES);
    state->private = patterned_buffer(race->consumer, BYTES);
    state->copy = poisoned_buffer(race->consumer, BYTES);
    state->hold_seconds = SHORTEST_HOLD;
    if (!race->gated)
        stall(race->writer, 0);
    await(enqueue_pattern(race->writer, state->shared, NULL));
    run_control(race);
    state->started = now();
}

bool next_lap(struct race *race)
{
    if (race->state)
        count_lap(race, finish_lap(race));
    else
        warm_up(race);
    bool cut_short =
        race->state->manner == SIGNAL_BLOCKS || now() - race->state->started > ENOUGH_SECONDS;
    if (race->lap < (race->laps && !cut_short ? race->laps : FEW_LAPS)) {
        start_lap(race);
        return true;
    }
    if (race->state->seemed_to_lead)
        inconclusive("%s", race_doubt(RACE_LEAD_UNCONFIRMED));
    if (race->state->manner == SIGNAL_BLOCKS && !race->about_wait_list)
        inconclusive("order and data held, but each signal call blocks until its signal has run, "
                     "so no wait can be pending (CL-SEM-11)");
    return false;
}
