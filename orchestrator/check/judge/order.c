#include "orchestrator/check/judge/order.h"

#include <sys/param.h>

#include "shared/catalogue/check.h"

void mark_drop(struct mark *mark)
{
    if (--mark->references == 0)
        free(mark);
}

/* Traces are sorted by their marks' sequence numbers. */
static size_t place_of(const struct past *past, const struct mark *mark)
{
    size_t low = 0, high = past->traces.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (past->traces.items[middle].mark->sequence < mark->sequence)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct trace *past_find(const struct past *past, const struct mark *mark)
{
    size_t at = place_of(past, mark);
    return at < past->traces.count && past->traces.items[at].mark == mark ? &past->traces.items[at]
                                                                          : NULL;
}

bool past_awaited(const struct past *past, const struct mark *mark)
{
    return mark->awaited <= past->time;
}

void past_add(struct past *past, struct trace trace)
{
    size_t at = place_of(past, trace.mark);
    if (at < past->traces.count && past->traces.items[at].mark == trace.mark) {
        past->traces.items[at].scope |= trace.scope;
        past->traces.items[at].gate |= trace.gate;
        return;
    }
    trace.mark->references++;
    APPEND(past->traces, trace);
    struct trace *place = past->traces.items + at;
    memmove(place + 1, place, (past->traces.count - 1 - at) * sizeof trace);
    *place = trace;
}

void past_join(struct past *past, const struct past *other, uint32_t before, uint32_t after)
{
    past->time = MAX(past->time, other->time);
    FOR_EACH (trace, other->traces)
        if (trace->scope & before && trace->mark->claims > 0)
            past_add(past, (struct trace){trace->mark, after, after});
}

void past_advance(struct past *past, double time)
{
    past->time = MAX(past->time, time);
    size_t kept = 0;
    FOR_EACH (trace, past->traces) {
        if (trace->mark->claims == 0 || past_awaited(past, trace->mark))
            mark_drop(trace->mark);
        else
            past->traces.items[kept++] = *trace;
    }
    past->traces.count = kept;
}

void past_clear(struct past *past)
{
    FOR_EACH (trace, past->traces)
        mark_drop(trace->mark);
    free(past->traces.items);
    *past = (struct past){0};
}

struct point *point_new(void)
{
    return point_keep(must_alloc(sizeof(struct point)));
}

struct point *point_keep(struct point *point)
{
    point->references++;
    return point;
}

void point_drop(struct point *point)
{
    if (!point || --point->references > 0)
        return;
    past_clear(&point->past);
    free(point);
}
