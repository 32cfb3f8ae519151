#include "orchestrator/reproduce/program.h"

#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/fields.h"

enum {
    /* The lane adds to a worker's reason, and may so cut off its end. */
    TELLING_LENGTH = 100
};

static const struct recorded_failure *find_failure(const struct recording *recording,
                                                   const char *reason)
{
    for (size_t i = 0; i < recording->failures.count; i++) {
        const struct recorded_failure *failure = &recording->failures.items[i];
        if (strstr(reason, case_printf("%.*s", TELLING_LENGTH, failure->reason)))
            return failure;
    }
    return NULL;
}

/* A driver's own thread may crash between two calls. */
static const struct statement *find_fatal_call(const struct recording *recording, const char *role,
                                               size_t limit)
{
    const struct statement *latest = NULL;
    for (size_t i = limit; i-- > 0;) {
        const struct statement *statement = &recording->statements.items[i];
        if (*role && strcmp(recording->processes.items[statement->process].role, role) != 0)
            continue;
        if (statement->function && !statement->gave)
            return statement;
        if (!latest && !statement->verdict)
            latest = statement;
    }
    return latest;
}

/* With no failure of a worker's, the lane judged the latest answer of any. */
static const struct statement *find_verdict(const struct recording *recording,
                                            const struct recorded_failure *failure)
{
    if (failure && !failure->has_verdict)
        return NULL;
    for (size_t i = failure ? failure->position : recording->statements.count; i-- > 0;) {
        const struct statement *statement = &recording->statements.items[i];
        if (statement->verdict && (!failure || statement->process == failure->process))
            return statement;
    }
    return NULL;
}

static enum symptom symptom_of(const struct recording *recording, const struct statement *verdict)
{
    const char *cursor = verdict->text;
    if (verdict->kind == KIND_CHECK)
        return SYMPTOM_DATA;
    if (strstr(verdict->text, "!leaks("))
        return SYMPTOM_LEAK;
    if (recording->variables.items[next_variable(&cursor)].role != ROLE_CODE ||
        strcmp(verdict->verdict, "answered") == 0)
        return SYMPTOM_ANSWER;
    return strstr(verdict->text, "== CL_SUCCESS") || strstr(verdict->text, "== VK_SUCCESS")
               ? SYMPTOM_REFUSAL
               : SYMPTOM_ERROR_CODE;
}

/* NULL, with an obstacle, if the trace does not show what went wrong. */
static const struct statement *find_last(struct program *program, const json_t *result)
{
    const struct recording *recording = program->recording;
    const json_t *facts = json_object_get(result, "failure");
    const char *status = text_field(result, "status"), *role = text_field(facts, "role");
    const struct recorded_failure *failure = find_failure(recording, text_field(result, "reason"));
    const struct statement *last;
    if (strcmp(status, status_names[STATUS_FAIL]) != 0 ||
        strcmp(text_field(facts, "kind"), failure_kind_names[FAILURE_HANG]) == 0) {
        program->symptom =
            strcmp(status, status_names[STATUS_CRASH]) == 0 ? SYMPTOM_CRASH : SYMPTOM_HANG;
        size_t limit = failure ? failure->position : recording->statements.count;
        last = find_fatal_call(recording, role, limit);
        last = last ? last : find_fatal_call(recording, "", limit);
    } else {
        last = find_verdict(recording, failure);
        program->symptom = last ? symptom_of(recording, last) : SYMPTOM_NONE;
    }
    if (!last)
        program->obstacle = "the check that failed looks at more than what the calls returned";
    return last;
}

static int compare_turns(const void *one, const void *other)
{
    const struct statement *a = *(const struct statement *const *)one,
                           *b = *(const struct statement *const *)other;
    return a->turn != b->turn ? (a->turn > b->turn) - (a->turn < b->turn) : (a > b) - (a < b);
}

/* Workers start, and end, at the same time. In a reproducer each step is whole. */
static void take_in_turns(struct program *program, const struct statement *last)
{
    const struct recording *recording = program->recording;
    const struct statement **order = case_alloc(recording->statements.count * sizeof *order);
    size_t count = 0;
    for (size_t i = 0; i < recording->statements.count; i++) {
        const struct statement *statement = &recording->statements.items[i];
        bool was_cut_short = statement->function && !statement->gave;
        if (statement == last ||
            (statement->process >= recording->first_process && !statement->verdict &&
             !was_cut_short && (!last || compare_turns(&statement, &last) < 0)))
            order[count++] = statement;
    }
    qsort(order, count, sizeof *order, compare_turns);
    program->statements = case_alloc(count * sizeof *program->statements);
    for (size_t i = 0; i < count; i++)
        program->statements[program->count++] = *order[i];
}

/* A descriptor is received in the step after the one that sends it. */
static void address_descriptors(struct program *program)
{
    struct statement *sent = NULL;
    for (size_t i = 0; i < program->count; i++) {
        struct statement *statement = &program->statements[i];
        if (!statement->passes)
            continue;
        if (strcmp(statement->passes, "out") == 0) {
            sent = statement;
        } else if (sent) {
            sent->text = case_printf("send_descriptor(%s, %s)",
                                     program->recording->processes.items[statement->process].name,
                                     sent->text);
            /* So that neither is kept without the other. */
            sent->defines = statement->defines;
            sent = NULL;
        }
    }
    if (sent)
        sent->kind = KIND_QUERY;
}

struct program program_until_failure(const struct recording *recording, const json_t *result,
                                     bool has_steps)
{
    struct program program = {recording, .has_steps = has_steps};
    const struct statement *last =
        json_object_get(result, "failure") ? find_last(&program, result) : NULL;
    if (program.obstacle)
        return program;
    take_in_turns(&program, last);
    address_descriptors(&program);
    return program;
}

bool program_shares(const struct program *program)
{
    for (size_t i = 0; i < program->count; i++)
        if (program->statements[i].unshared)
            return true;
    return false;
}

static bool uses_any(const struct statement *statement, const bool *variables)
{
    const char *cursor = statement->text;
    for (variable_id id; (id = next_variable(&cursor));)
        if (variables[id])
            return true;
    return false;
}

struct program unshared_program(const struct program *program)
{
    struct program control = *program;
    bool *lost = case_alloc(program->recording->variables.count);
    control.statements = case_alloc(program->count * sizeof *control.statements);
    control.count = 0;
    for (size_t i = 0; i < program->count; i++) {
        struct statement statement = program->statements[i];
        statement.text = statement.unshared ? statement.unshared : statement.text;
        statement.unshared = NULL;
        if (*statement.text && !uses_any(&statement, lost)) {
            control.statements[control.count++] = statement;
            continue;
        }
        for (const variable_id *id = statement.defines; id && *id; id++)
            lost[*id] = true;
        if (i + 1 == program->count && program->symptom != SYMPTOM_NONE)
            control.obstacle = "the call that fails has no form that shares nothing";
    }
    return control;
}
