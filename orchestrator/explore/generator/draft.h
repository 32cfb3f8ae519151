/*
 * A script as the generator writes it. A move proposes lines, and the model judges each at once. A
 * line that is invalid, or that the ends cannot run, ends the move and takes all of it back.
 */
#pragma once

#include "orchestrator/script/model/walk.h"
#include "orchestrator/script/syntax.h"

struct draft {
    struct script *script;
    struct walk walk;
    struct model *model;
    end_finder *find_end;
    uint64_t profile; /* decides which features this script may use */
    uint64_t dice;
    name_id outer_names; /* that a leak loop's body leaves alone */
    jmp_buf *escape;
};

typedef void move(struct draft *d);

/* draft.c */
struct draft draft_new(end_finder *find_end, uint64_t seed);
/* Returns the script, or NULL if it may not end here. */
struct script *draft_finish(struct draft *d);
void draft_drop(struct draft *d);
/* Each returns whether the lines stayed. */
bool try_move(struct draft *d, move *body);
bool try_line(struct draft *d, struct instruction line);
_Noreturn void abandon(struct draft *d);
void say(struct draft *d, struct instruction line);
/* Puts the lines from `first` into a block. */
void enclose(struct draft *d, size_t first, struct instruction opening);
name_id new_name(struct draft *d, const char *stem);

static inline struct instruction line_on(enum verb verb, struct party who, name_id name)
{
    return (struct instruction){verb, .who = who, .count = name != 0, .names = {name}};
}
void say_on(struct draft *d, enum verb verb, struct party who, name_id name);

/* choices.c */
uint64_t below(struct draft *d, uint64_t limit);
bool chance(struct draft *d, unsigned percent);
/* The same throughout a script: true in `percent` of all scripts. */
bool allows(const struct draft *d, const char *feature, unsigned percent);
/* At even odds, in the half of all scripts that allow the feature. */
bool sometimes(struct draft *d, const char *feature);
#define ONE_OF(d, array) ((array)[below(d, COUNT_OF(array))])
/* Each gives the line some of the options that it lacks. */
bool try_varied(struct draft *d, struct instruction line);
void say_varied(struct draft *d, struct instruction line);

/* census.c: what there is to choose from. A choice among nothing abandons the move. */
struct place {
    struct party party;
    name_id name;
};
const struct object *object_at(const struct draft *d, struct place place);
/* Of a semaphore or fence, the one that it has at the moment. */
uint16_t payload_at(const struct draft *d, struct place place);
bool is_alive(const struct draft *d, process_id process);
enum api api_in(const struct draft *d, struct party party);
/* The validation layer knows that a process's work is over only if that process waited for it. */
bool needs_own_finish(const struct draft *d, struct place place);
/* A process other than `other`, which may be 0, with one of its queues. */
struct party pick_party(struct draft *d, process_id other);
/* Zero stands for any. Parts are left out. */
struct wanted {
    enum sort sort;
    unsigned kinds;
    process_id process;
    uint16_t payload;
    bool exportable;
};
/* Its name is 0 if there is none. */
struct place find_object(struct draft *d, struct wanted wanted);
struct place pick_object(struct draft *d, struct wanted wanted);
struct exporter {
    struct party party;
    enum handle_type handle;
};
/* `process`, or with 0 any, and a handle type of that transference by which it exports. */
struct exporter pick_exporter(struct draft *d, process_id process, enum object_kind kind,
                              enum transference transference);
