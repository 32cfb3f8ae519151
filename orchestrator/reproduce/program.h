/* The statements that a reproducer carries out, in the order of its turns. */
#pragma once

#include "orchestrator/reproduce/recording.h"

/* How the fault shows. Where there is one, it does so at the last statement. */
enum symptom {
    SYMPTOM_NONE,       /* the case did not fail, and its checks of data stand for it */
    SYMPTOM_DATA,       /* at any check of data */
    SYMPTOM_REFUSAL,    /* a valid call gives an error */
    SYMPTOM_ERROR_CODE, /* an invalid one does not give the right one */
    SYMPTOM_ANSWER,
    SYMPTOM_LEAK,
    SYMPTOM_CRASH,
    SYMPTOM_HANG,
};

struct program {
    const struct recording *recording;
    enum symptom symptom;
    struct statement *statements;
    size_t count;
    const char *obstacle; /* NULL, or why it cannot be written out */
    bool has_steps;       /* it is a script's */
};

/* All that the last run did until the failure that `result`, a case's record, describes. */
struct program program_until_failure(const struct recording *recording, const json_t *result,
                                     bool has_steps);

/* Each gives a valid program if the whole was one, so a driver without the fault still passes. */
enum reach {
    REACH_OBJECTS, /* what was done to the objects that the failure involves */
    REACH_QUEUES,  /* that, and all the work of the queues */
    REACH_ALL,     /* everything but queries whose answers are not used */
    REACH_COUNT
};

/* The result has no statements if so short a reach could leave work out of order. */
struct program slice_program(const struct program *whole, enum reach reach);

bool program_shares(const struct program *program);
/* With memory of its own for each import, and no semaphores. Its obstacle says if there is none. */
struct program unshared_program(const struct program *program);
