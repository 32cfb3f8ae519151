/* What the verbs of the stage are made of. Scripts use it only for steps that have no verb. */
#pragma once

#include "orchestrator/stage/stage.h"
#include "shared/steps/coverage.h"

struct worker;

struct seat {
    const char *role;
    struct worker *worker; /* hired at the first step */
    struct seat *host;     /* whose process this second context is in, or NULL */
    uint32_t context;
    struct answer answer;
    bool fresh; /* wants a process that has served no other case */
    bool gone;
    /* Objects to destroy once the context is next idle. */
    object_id spent[256];
    size_t spent_count;
};

enum {
    CAST_LIMIT = 16
};

struct backstage {
    struct actor *cast[CAST_LIMIT];
    size_t cast_size;
    struct actor *third;
    /* The actor whose steps are being gathered into one message, and where it sends a handle. */
    struct actor *gathering;
    int mailbox;
    bool id_taken[OBJECT_LIMIT];
    uint64_t objects_made;
    struct memory *memories;
    struct coverage coverage;
    struct race *race;
    struct race_runs *runs;
};

/* Makes the producer and the consumer. */
void cast_principals(struct stage *stage);
/* Hires the actor's worker and lets its driver start loading. */
struct worker *enlist(struct actor *actor);
bool has_ability(const struct end *end, enum object_kind object, enum handle_type handle,
                 const char *ability);
void require_ability(const struct end *end, enum object_kind object, enum handle_type handle,
                     const char *ability);
void require_sharing(const struct actor *one, const struct actor *other, enum handle_type handle);
bool same_context(const struct actor *one, const struct actor *other);

object_id claim_id(struct stage *stage);
void return_id(struct stage *stage, object_id id);

/* Adds a step, filling in its context and queue. It is sent when another actor's turn comes. */
void take_step(struct actor *actor, struct step step);
/* Takes a step and waits for its answer. */
struct answer ask(struct actor *actor, struct step step);
void step_on(struct actor *actor, enum op op, object_id object);
/* Sends everything gathered, and waits for every actor. */
void join_all(struct stage *stage);
/* Forgets steps not yet sent, when the script has ended early. */
void drop_gathered(struct stage *stage);

void destroy_when_idle(struct actor *actor, object_id object);
