/* Which signal each wait gets. */
#include <inttypes.h>

#include "orchestrator/check/judge/state.h"

enum {
    MOST_TIMELINE_SIGNALS = 256 /* a wait for an older value gets the oldest of these */
};

static bool is_timeline(const struct payload *payload)
{
    return payload->description.kind == SHARED_TIMELINE;
}

static void drop_first_signal(struct payload *payload)
{
    point_drop(payload->signals.items[0]);
    REMOVE_AT(payload->signals, 0);
}

void clear_signals(struct payload *payload)
{
    while (payload->signals.count > 0)
        drop_first_signal(payload);
}

void start_signaled(struct payload *payload, uint64_t value)
{
    struct point *point = point_new();
    point->reached = true;
    point->value = value;
    APPEND(payload->signals, point);
}

/* Binary signals pair with waits as they are submitted, and a timeline's as they execute. */
void submit_signal(struct judge *judge, const struct command *command, struct step *step)
{
    struct payload *payload = step->object->payload;
    step->point = point_new();
    step->point->value = step->event.value;
    step->point->party = command->party;
    step->point->deed = step->deed;
    if (!is_timeline(payload))
        APPEND(payload->signals, point_keep(step->point));
    if (payload->exported || payload->imported)
        judge->last_shared_signal = command->opening.time;
}

void withdraw_wait(struct step *step)
{
    if (step->unmet)
        step->object->payload->unmet_waits--;
    step->unmet = false;
}

bool match_wait(struct step *step)
{
    if (step->point || step->excused)
        return true;
    struct payload *payload = step->object->payload;
    FOR_EACH (signal, payload->signals) {
        if (is_timeline(payload) && (*signal)->value < step->event.value)
            continue;
        step->point = point_keep(*signal);
        if (!is_timeline(payload) && !(step->event.flags & WAIT_LOOKS))
            drop_first_signal(payload);
        withdraw_wait(step);
        return true;
    }
    return false;
}

void submit_wait(struct judge *judge, struct step *step)
{
    struct payload *payload = step->object->payload;
    if (match_wait(step) || is_timeline(payload) || step->event.flags & WAIT_LOOKS)
        return;
    if (payload->foreign || (has_unseen_side(payload) && step->event.flags & WAIT_FOLLOWS_SIGNAL)) {
        step->excused = true;
        return;
    }
    if (step->event.flags & WAIT_EXPORTS) {
        step->excused = true;
        ledger_add(judge->ledger,
                   (struct finding){EXPORTED_UNSIGNALED,
                                    {step->deed},
                                    "exports a sync_fd with no signal executed or pending",
                                    "a signal that is submitted before each export",
                                    "a sync fd was exported with no signal executed or pending"});
        return;
    }
    if (payload->unmet_waits > 0 && !has_unseen_side(payload))
        ledger_add(
            judge->ledger,
            (struct finding){WAITED_TWICE,
                             {step->deed},
                             "waits again, with no signal in between",
                             "a signal for each wait",
                             "a binary semaphore was waited on twice with no signal in between"});
    else if (step->event.flags & WAIT_FOLLOWS_SIGNAL)
        ledger_add(
            judge->ledger,
            (struct finding){NEVER_SIGNALED,
                             {step->deed},
                             "waits for a binary semaphore whose signal has not been submitted",
                             "a signal that is submitted before this wait is"});
    step->unmet = true;
    payload->unmet_waits++;
}

/* Each signal leaves a mark, which the next must follow: unordered ones may execute either way. */
static void check_timeline_order(struct judge *judge, const struct command *command,
                                 const struct step *step, struct past *past)
{
    struct payload *payload = step->object->payload;
    if (payload->claims.count > 0) {
        const struct mark *earlier = payload->claims.items[0].mark;
        if (!past_find(past, earlier) && !past_awaited(past, earlier) &&
            !has_unseen_side(payload) && !payload->bereaved)
            ledger_add(judge->ledger,
                       (struct finding){TIMELINE_FALLS,
                                        {step->deed, earlier->deed},
                                        "is not ordered after the timeline's previous signal",
                                        "a wait for the previous value"});
        remove_claim(payload, 0);
    }
    struct mark *mark = mark_new(judge, command, step);
    if (!command->queue)
        mark->awaited = command->opening.time;
    add_claim(payload, (struct claim){CLAIM_SIGNAL, mark});
    past_add(past, (struct trace){mark, EVERY_STAGE, 0});
    past_add(&step->point->past, (struct trace){mark, EVERY_STAGE, EVERY_STAGE});
    mark_drop(mark);
}

static void reach_timeline(struct judge *judge, const struct command *command,
                           const struct step *step, struct past *past)
{
    struct payload *payload = step->object->payload;
    const struct point *latest =
        payload->signals.count > 0 ? payload->signals.items[payload->signals.count - 1] : NULL;
    if (latest && latest->value >= step->point->value) {
        struct finding finding = {TIMELINE_FALLS,
                                  {step->deed, latest->deed},
                                  .missing = "a higher value, or an order between the two signals"};
        PHRASE(finding.what, "signals %" PRIu64 " on a timeline that may be at %" PRIu64,
               step->point->value, latest->value);
        PHRASE(finding.misuse, "a timeline at %" PRIu64 " was signaled with %" PRIu64,
               latest->value, step->point->value);
        ledger_add(judge->ledger, finding);
        return;
    }
    check_timeline_order(judge, command, step, past);
    APPEND(payload->signals, point_keep(step->point));
    if (payload->signals.count > MOST_TIMELINE_SIGNALS)
        drop_first_signal(payload);
}

/* A signal that nothing waited for merges into this one. */
void reach_signal(struct judge *judge, const struct command *command, const struct step *step,
                  struct past *past)
{
    struct payload *payload = step->object->payload;
    step->point->reached = true;
    step->point->sequence = ++judge->counter;
    if (is_timeline(payload)) {
        reach_timeline(judge, command, step, past);
        return;
    }
    if (payload->signals.count < 2 || payload->signals.items[1] != step->point)
        return;
    const struct point *earlier = payload->signals.items[0];
    bool is_fence = payload->description.kind == SHARED_FENCE;
    struct finding finding = {
        SIGNALED_TWICE, {step->deed, earlier->deed}, "signals what is already signaled"};
    PHRASE(finding.missing, "a %s between the two signals", is_fence ? "reset" : "wait");
    PHRASE(finding.misuse, "a %s that was already signaled was signaled again",
           is_fence ? "fence" : "binary semaphore");
    if (!has_unseen_side(payload) && !payload->bereaved)
        ledger_add(judge->ledger, finding);
    past_join(&step->point->past, &earlier->past, EVERY_STAGE, EVERY_STAGE);
    drop_first_signal(payload);
}
