/* What a payload remembers of the steps that touched it. */
#include <math.h>

#include "orchestrator/check/judge/state.h"
#include "shared/catalogue/check.h"

struct mark *mark_new(struct judge *judge, const struct command *command, const struct step *step)
{
    const struct event *event = &step->event;
    struct mark *mark = must_alloc(sizeof *mark);
    *mark = (struct mark){
        .references = 1,
        .awaited = INFINITY,
        .kind = event->kind,
        .is_barrier = event->kind != EVENT_USE || event->flags & USE_TRANSITION,
        .before = event->before,
        .after = event->after,
        .party = command->party,
        .queue = command->queue ? command->queue->number : 0,
        .sequence = ++judge->counter,
        .submitted = command->opening.time,
        .deed = step->deed,
    };
    return mark;
}

void add_claim(struct payload *payload, struct claim claim)
{
    claim.mark->references++;
    claim.mark->claims++;
    APPEND(payload->claims, claim);
}

void remove_claim(struct payload *payload, size_t index)
{
    struct mark *mark = payload->claims.items[index].mark;
    REMOVE_AT(payload->claims, index);
    mark->claims--;
    mark_drop(mark);
}

void clear_claims(struct payload *payload)
{
    while (payload->claims.count > 0)
        remove_claim(payload, payload->claims.count - 1);
    free(payload->claims.items);
}

/* What was written and never released still is so once its writer has let go of it. */
void end_holds(struct payload *payload, const struct object *object, bool voluntarily)
{
    for (size_t i = payload->claims.count; i-- > 0;) {
        struct claim *claim = &payload->claims.items[i];
        if (claim->object != object)
            continue;
        claim->object = NULL;
        if (claim->kind == CLAIM_HOLD ? !(claim->wrote && voluntarily)
                                      : claim->kind != CLAIM_RELEASE)
            remove_claim(payload, i);
    }
}

void follow_everything(const struct judge *judge, struct past *past, uint32_t stages)
{
    const struct payload *payload;
    LIST_FOREACH (payload, &judge->payloads, link)
        FOR_EACH (claim, payload->claims)
            past_add(past, (struct trace){claim->mark, stages, stages});
}
