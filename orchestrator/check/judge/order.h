/*
 * What is ordered after what. A mark is one use, acquire or release. A past is the set of marks
 * that lie before some point of a queue. It keeps only those that can still matter, and so stays
 * small however long the program runs.
 */
#pragma once

#include "orchestrator/check/judge/ledger.h"

struct mark {
    unsigned references;
    unsigned claims; /* how many ranges of memory still remember it */
    double awaited;  /* when a host first knew that it was over, or infinity */

    enum event_kind kind;
    bool is_barrier; /* it happens between stages, and not in one */
    uint32_t before, after;
    uint64_t party, queue; /* the judge's own numbers */
    uint64_t sequence;
    double submitted;
    bool awaited_in_private; /* by its own process, which has not said so since */
    struct deed deed;
};

struct past {
    double time; /* it includes all that a host had awaited by then */
    LIST_OF(struct trace {
        struct mark *mark;
        uint32_t scope; /* a barrier or signal that follows any of these stages follows the mark */
        uint32_t gate;  /* later work in these stages follows it */
    })
    traces;
};

void mark_drop(struct mark *mark);

/* NULL if the mark is not there, or only through `time`. */
const struct trace *past_find(const struct past *past, const struct mark *mark);
bool past_awaited(const struct past *past, const struct mark *mark);

void past_add(struct past *past, struct trace trace);
/* Puts what `other` has in the stages `before` ahead of the stages `after`. The two may be one. */
void past_join(struct past *past, const struct past *other, uint32_t before, uint32_t after);
/* Moves `time` on, and forgets what no longer matters. */
void past_advance(struct past *past, double time);
void past_clear(struct past *past);

/* The completion of a command, or a signal. */
struct point {
    unsigned references;
    bool reached; /* the judge has come to it, and `past` is filled in */
    struct past past;

    uint64_t value; /* of a timeline */
    uint64_t party, sequence;
    struct deed deed;
};

struct point *point_new(void);
struct point *point_keep(struct point *point);
void point_drop(struct point *point); /* takes NULL */
