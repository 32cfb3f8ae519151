/*
 * Drops what a failure does not need. Leaving calls out by trial would soon give a program that
 * fails on every driver, so this follows which statements touch which objects.
 */
#include <string.h>

#include "orchestrator/reproduce/program.h"
#include "shared/catalogue/check.h"
#include "shared/text.h"

struct slice {
    const struct program *whole;
    const struct variable *variables;
    enum reach reach;
    bool *live; /* by variable */
    bool *kept; /* by statement */
};

/* What a statement names, apart from what it defines. */
struct uses {
    bool live_object, object, queue, all_live, last_is_live;
};

static struct uses uses_of(const struct slice *slice, const struct statement *statement)
{
    struct uses uses = {.all_live = true};
    const char *cursor = statement->text;
    for (variable_id id; (id = next_variable(&cursor));) {
        if (statement_defines(statement, id))
            continue;
        enum variable_role role = slice->variables[id].role;
        uses.object |= role == ROLE_OBJECT;
        uses.live_object |= role == ROLE_OBJECT && slice->live[id];
        uses.queue |= role == ROLE_QUEUE;
        uses.all_live &= slice->live[id];
        uses.last_is_live = slice->live[id];
    }
    return uses;
}

static bool is_needed(const struct slice *slice, const struct statement *statement)
{
    enum symptom symptom = slice->whole->symptom;
    bool makes_something = false;
    for (const variable_id *id = statement->defines; id && *id; id++) {
        if (slice->live[*id])
            return true;
        makes_something |= slice->variables[*id].role != ROLE_CODE;
    }
    struct uses uses = uses_of(slice, statement);
    switch (statement->kind) {
    case KIND_QUERY:
        return false;
    case KIND_ALWAYS:
        return true;
    case KIND_CHECK:
        return symptom == SYMPTOM_DATA || symptom == SYMPTOM_NONE;
    case KIND_RELEASE:
        return uses.last_is_live;
    case KIND_WRITE:
        return uses.live_object && (slice->reach > REACH_OBJECTS || symptom != SYMPTOM_ERROR_CODE);
    default:
        /* The last is for calls such as clFinish, which only ever name a queue or a hub. */
        return slice->reach == REACH_ALL || uses.live_object ||
               (slice->reach == REACH_QUEUES && uses.queue) ||
               (!uses.object && !makes_something && uses.all_live);
    }
}

static void keep(struct slice *slice, size_t index)
{
    const struct statement *statement = &slice->whole->statements[index];
    const char *cursor = statement->text;
    slice->kept[index] = true;
    for (variable_id id; (id = next_variable(&cursor));)
        slice->live[id] = true;
    for (const variable_id *id = statement->defines; id && *id; id++)
        slice->live[*id] = true;
}

/* Memory flows forwards through exports and imports, and needs flow backwards. */
static void keep_all_needed(struct slice *slice)
{
    const struct program *whole = slice->whole;
    if (whole->symptom != SYMPTOM_NONE)
        keep(slice, whole->count - 1);
    for (bool grew = true, backwards = true; grew; backwards = !backwards) {
        grew = false;
        for (size_t done = 0; done < whole->count; done++) {
            size_t i = backwards ? whole->count - 1 - done : done;
            if (!slice->kept[i] && is_needed(slice, &whole->statements[i])) {
                keep(slice, i);
                grew = true;
            }
        }
    }
}

/* Work on a queue may wait for what names none of its objects. One call's code does not care. */
static bool is_in_order(const struct slice *slice)
{
    const struct program *whole = slice->whole;
    if (slice->reach > REACH_OBJECTS ||
        (!whole->has_steps && whole->symptom != SYMPTOM_DATA && whole->symptom != SYMPTOM_ANSWER))
        return true;
    for (variable_id id = 1; id < whole->recording->variables.count; id++)
        if (slice->live[id] && slice->variables[id].role == ROLE_QUEUE)
            return false;
    return true;
}

/* A requirement holds once, and a queue that has just been finished has nothing to do. */
static bool is_idle(const struct program *slice, const struct statement *statement,
                    json_t *required)
{
    if (starts_with(statement->text, "REQUIRE(")) {
        bool is_known = json_object_get(required, statement->text);
        json_object_set_new(required, statement->text, json_true());
        return is_known;
    }
    return slice->count > 0 && statement->function &&
           strcmp(statement->function, "clFinish") == 0 &&
           strcmp(slice->statements[slice->count - 1].text, statement->text) == 0;
}

static const char *obstacle_in(const struct statement *statement)
{
    if (statement->function)
        return case_printf("a call of %s cannot be written out: %s", statement->function,
                           statement->obstacle);
    return statement->verdict
               ? case_printf("the check cannot be written out: %s", statement->obstacle)
               : statement->obstacle;
}

struct program slice_program(const struct program *whole, enum reach reach)
{
    const struct recording *recording = whole->recording;
    struct slice slice = {whole, recording->variables.items, reach,
                          case_alloc(recording->variables.count), case_alloc(whole->count)};
    struct program part = *whole;
    part.statements = case_alloc(whole->count * sizeof *part.statements);
    part.count = 0;
    keep_all_needed(&slice);
    if (!is_in_order(&slice))
        return part;

    json_t *required = json_object();
    const char *verdict = whole->count ? whole->statements[whole->count - 1].text : "";
    for (size_t i = 0; i < whole->count; i++) {
        const struct statement *statement = &whole->statements[i];
        bool is_judged = i + 1 == whole->count || text_names(verdict, statement->code);
        if (!slice.kept[i] || (!is_judged && is_idle(&part, statement, required)))
            continue;
        part.statements[part.count++] = *statement;
        if (statement->obstacle && !part.obstacle)
            part.obstacle = obstacle_in(statement);
    }
    json_decref(required);
    return part;
}
