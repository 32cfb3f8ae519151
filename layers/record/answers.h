/* What the latest calls returned, so that a check's values can be traced to their variables. */
#pragma once

#include "layers/record/call.h"

enum answer_class {
    ANSWER_CODE,
    ANSWER_VALUE,
    ANSWER_SIZE,
    ANSWER_LIST,     /* its value is not kept */
    ANSWER_PROGRESS, /* whether work is complete, which depends on when one asks */
};

struct recorded_answer {
    enum answer_class class;
    variable id;
    int64_t value;
    const struct type *type; /* NULL for a plain number */
};

void remember_answer(struct recorded_answer answer);
/* The answers so far are no longer current. */
void forget_answers(void);
/* The latest with this value, or NULL. Only a code may be older than the current ones. */
const struct recorded_answer *find_answer(enum answer_class class, int64_t value);

/*
 * For a check that states no expected value: prints the condition that some current answer is not
 * the one that failed. Returns false, printing nothing of use, if they do not allow that.
 */
bool print_other_answers(struct call *call);
