/* Sets what drivers advertise against what works, with a few real cases in each cell. */
#pragma once

#include "orchestrator/ends/machine.h"
#include "orchestrator/run/options.h"
#include "shared/catalogue/catalogue.h"

/* A cell keeps the last state in this order that any of its cases gave. */
enum cell_state {
    CELL_IMPOSSIBLE, /* the APIs have no such route */
    CELL_NOT_OFFERED,
    CELL_GIVEN_UP, /* not tried, since one of its drivers had only hung */
    CELL_INCONCLUSIVE,
    CELL_WARNS,
    CELL_WORKS,
    CELL_UNTESTED, /* through a fault of handoff's own */
    CELL_BROKEN,
    CELL_STATE_COUNT,
};

struct cell {
    enum api producer, consumer;
    enum object_kind object;
    enum handle_type handle;
    enum cell_state state;
    json_t *evidence[CELL_STATE_COUNT]; /* the first record to give each state, with "rerun" */
};

enum {
    PAIR_COUNT = API_COUNT * API_COUNT,
    CELL_COUNT = PAIR_COUNT * OBJECT_KIND_COUNT * HANDLE_TYPE_COUNT,
};

struct checkup {
    struct cell cells[CELL_COUNT]; /* by object, then handle type, then pair */
};

/* Ends the program if it is interrupted. */
void checkup_run(struct checkup *checkup, const struct machine *machine,
                 const struct options *options);
void checkup_free(struct checkup *checkup);

size_t checkup_count(const struct checkup *checkup, enum cell_state state);

/* The best cells that work for one pair. Either is NULL if there is none. */
struct route {
    const struct cell *memory, *order;
};
struct route checkup_route(const struct checkup *checkup, enum api producer, enum api consumer);
