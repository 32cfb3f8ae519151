#include "layers/record/answers.h"

#include <inttypes.h>

#include "layers/record/values.h"
#include "shared/list.h"

enum {
    MOST_COMPARED = 8,
    /* Nothing that a query counts is this large, so the value is an address. */
    ADDRESS_BITS = 40,
};

static LIST_OF(struct recorded_answer) answers;
static size_t first_current;

void remember_answer(struct recorded_answer answer)
{
    (void)APPEND(answers, answer);
}

void forget_answers(void)
{
    first_current = answers.count;
}

const struct recorded_answer *find_answer(enum answer_class class, int64_t value)
{
    for (size_t i = answers.count; i-- > (class == ANSWER_CODE ? 0 : first_current);)
        if (answers.items[i].class == class && answers.items[i].value == value)
            return &answers.items[i];
    return NULL;
}

static bool print_other_answer(struct call *call, const struct recorded_answer *answer)
{
    print_variable(call->out, answer->id);
    const struct binding *handle = find_handle(answer->value, 0);
    if (answer->class == ANSWER_PROGRESS) {
        fputs(answer->value > 0 ? " <= CL_COMPLETE" : " > CL_COMPLETE", call->out);
    } else if (handle && handle->id != answer->id) {
        fprintf(call->out, " != (uintptr_t)%s", variable_text(handle->id));
    } else {
        fputs(" != ", call->out);
        print_number(call, answer->type ? answer->type : &type_int64_t, answer->value);
        return answer->value >> ADDRESS_BITS <= 0;
    }
    return true;
}

bool print_other_answers(struct call *call)
{
    size_t compared = 0;
    for (size_t i = answers.count; i-- > first_current;) {
        const struct recorded_answer *answer = &answers.items[i];
        /* A code is the answer only of a call that gives nothing else. */
        if (answer->class == ANSWER_SIZE ||
            (answer->class == ANSWER_CODE && (compared > 0 || i + 1 < answers.count)))
            continue;
        if (answer->class == ANSWER_LIST || compared == MOST_COMPARED)
            return false;
        fputs(compared++ ? " || " : "", call->out);
        if (!print_other_answer(call, answer))
            return false;
        /* Earlier polls say nothing more. */
        if (answer->class == ANSWER_PROGRESS)
            break;
    }
    return compared > 0;
}
