/* What the files of the interpreter share. */
#pragma once

#include "orchestrator/ends/exchange.h"
#include "orchestrator/script/interpreter/coverage.h"
#include "orchestrator/script/interpreter/interpreter.h"
#include "orchestrator/script/model/walk.h"
#include "shared/catalogue/check.h"
#include "shared/race/judge.h"

/*
 * A driver may close an imported descriptor whenever it likes, but only once. A bystander
 * is a new file of the application's that takes the same number as soon as that is free.
 */
struct bystander {
    int number;
    uint64_t file;
    const char *since; /* NULL until it has the number */
};

/* A script's process, or its second context. */
struct live_process {
    const char *name;
    struct end *end;
    struct worker *worker; /* NULL if the script never uses it, or it has ended */
    uint32_t context;
    struct access reading; /* its latest read */
    bool has_control;
    struct bystander bystander;
    int64_t heap_usage;
    uint32_t descriptors[LEAK_STRETCHES], mappings[LEAK_STRETCHES];
};

/* Carried from one run of a script to the next. */
struct race_runs {
    unsigned doublings;
    const char *doubt; /* why the latest run proved nothing, or NULL */
    struct race_history history;
};

/* What the script will ask of its workers. Each has a BIT() for each process. */
struct demands {
    unsigned used;
    unsigned needs_driver;
    unsigned fresh; /* its exit handlers must not answer for what earlier cases did */
};

struct interpreter {
    struct walk walk;
    const struct model *model;
    const struct expected *expected;
    struct demands demands;
    struct live_process processes[PROCESS_LIMIT + 1];

    /* Whose steps are being gathered into one message, and where they send a handle. */
    struct worker *gathering;
    int mailbox;

    bool declined; /* by the latest import */
    enum layout_relation layouts[PAYLOAD_LIMIT + 1];
    struct coverage coverage;
    process_id stream_from, stream_to;

    struct race_runs *runs;
    enum route control_route;
    double race_started;
    struct race_observation seen;
};

#define PRIMITIVE(id, name, ...)                                                                   \
    void perform_##name(struct interpreter *it, const struct instruction *in);
#define COMPOUND(...)
#define BLOCK(...)
#include "orchestrator/script/instructions.def"
#undef PRIMITIVE
#undef COMPOUND
#undef BLOCK

/* batches.c */
/* Fills in the step's context and queue. It is sent when another worker's turn comes. */
void take_step(struct interpreter *it, struct party party, struct step step);
/* Takes a step and waits for its answer. */
struct answer ask(struct interpreter *it, struct party party, struct step step);
/* A step on the instruction's objects. */
struct step step_for(enum op op, const struct instruction *in);
void destroy_id(struct interpreter *it, struct party party, object_id id);
void send_id(struct interpreter *it, struct party from, struct party to, object_id id);
/* Forgets steps not yet sent, when the script has ended early. */
void drop_gathered(struct interpreter *it);

/* processes.c */
/* "consumer (OpenCL, pid 4711)" */
const char *title_of(const struct interpreter *it, struct party party);
const char *object_title(const struct interpreter *it, name_id name);
enum api api_of(const struct interpreter *it, struct party party);
/* For fail_with(): a check of the lane's found `party` at fault. */
#define BLAME(party, kind, rule) blame_party(it, party, (struct evidence){SOURCE_LINE, kind}, rule)
struct evidence *blame_party(const struct interpreter *it, struct party party,
                             struct evidence evidence, const char *rule);
/* NULL if the script cites rules, which say better than this one what it is about. */
const char *unless_cited(const struct interpreter *it, const char *rule);
struct accessor accessor_of(const struct interpreter *it, struct party party);
/* The script will not use the process again. The caller ends its worker. */
struct worker *give_up_worker(struct interpreter *it, process_id process);

/* memory.c */
bool find_routes(void *self, struct instruction *image);
uint32_t find_memory_types(void *self, const struct instruction *buffer);
uint64_t find_modifier(void *self, const struct instruction *image, uint32_t position);
const struct memory_spec *spec_of(const struct interpreter *it, const struct object *object);
void perform_memory_import(struct interpreter *it, const struct instruction *in);

/* content.c */
void write_poison(struct interpreter *it, struct party party, object_id id,
                  const struct memory_spec *spec);

/* sync.c */
void perform_sync_import(struct interpreter *it, const struct instruction *in);

/* leaks.c */
void end_leak_stretch(void *self, size_t stretch, uint64_t cycles);

/* race.c: the three moments at which the slow side's stall is looked at. */
void note_wait(struct interpreter *it);
void note_submission(struct interpreter *it);
/* `judged` is false where the race could prove nothing, and the case has said why. */
void finish_race(struct interpreter *it, bool judged);
/* After a run of the script. Ends the case as inconclusive at the longest stall. */
bool needs_longer_stall(struct race_runs *runs);
