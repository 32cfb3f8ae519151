/* One statement of the recorded program: a driver call, or something that the host did. */
#pragma once

#include "layers/record/variables.h"
#include "shared/printing.h"

enum {
    MOST_PARAMETERS = 16,
    MOST_DEFINED = 32,
};

struct call {
    const struct function *function; /* NULL for the host's own statement */
    const void *frame;
    int number;
    enum statement_kind kind;

    struct capture capture;
    FILE *out;            /* the C text; once the call has returned, what it gave */
    const char *obstacle; /* why the text is not valid C, or would not do the same */
    bool unshared;        /* the text is for the control, which shares nothing */
    bool shares;          /* the control's text would differ */

    variable outputs[MOST_PARAMETERS]; /* by parameter */
    variable defined[MOST_DEFINED];
    size_t defined_count;
    variable code, result;
    variable given_up; /* a descriptor that is the driver's if the call succeeds */
    bool failed;
};

/* Recording each link of a stall could take longer than running it, so like rounds are counted. */
void note_round(uint32_t index, uint32_t count);
/* NULL for a call of such a round. */
struct call *call_begin(const struct function *function, const void *frame);
void call_end(struct call *call);

/* A statement of the host's. The caller prints its text. */
struct call *statement_begin(enum statement_kind kind);
/* `label` is NULL, or one more field for the record. */
void statement_end(struct call *call, const char *label, const char *value);

/* Notes that the statement sets the variable, and yields it. */
variable define(struct call *call, variable id);
variable *output_of(struct call *call, struct field field);
/* Starts the next item of what the call gave. */
void show(struct call *call, variable id);

/* Calls of this thread are in the trace, but in no reproducer. */
void stand_in_for_thread(void);
/* Whether the latest statement was a verdict, or else a call that only asked or made something. */
extern bool verdict_is_latest, answer_is_latest;

/* Other threads make calls too. The lock may be taken again by its holder. */
void lock_recorder(void);
void unlock_recorder(void);

/* For a lookup by name: remembers `found`, and gives what handoff should call in its place. */
void *recorded_function(struct function *const *functions, const char *name, void *found,
                        const char *lookup);
