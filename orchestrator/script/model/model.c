#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "orchestrator/script/model/parts.h"
#include "shared/catalogue/check.h"

static const struct {
    const char *id, *text;
} usages[] = {
    [FORMAT_RULE] = {NULL},
#define USAGE(name, id, text) [name] = {id, text},
#include "orchestrator/script/model/usage.def"
};

static void (*const handlers[VERB_COUNT])(struct model *, const struct instruction *) = {
#define PRIMITIVE(id, name, ...) [DO_##id] = model_##name,
#define COMPOUND(...)
#define BLOCK(...)
#include "orchestrator/script/instructions.def"
};

const char *usage_text(const char *id)
{
    for (size_t i = FORMAT_RULE + 1; i < COUNT_OF(usages); i++)
        if (strcmp(usages[i].id, id) == 0)
            return usages[i].text;
    return NULL;
}

void refuse(struct model *m, enum usage usage, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(m->refusal.reason, sizeof m->refusal.reason, format, arguments);
    va_end(arguments);
    m->refusal.rule = usages[usage].id;
    longjmp(*m->on_refusal, 1);
}

const char *who(const struct model *m, process_id process)
{
    return m->script->processes[process];
}

const char *what(const struct model *m, name_id name)
{
    return script_name_of(m->script, name);
}

struct model *model_new(const struct script *script, end_finder *find_end, uint64_t seed)
{
    struct model *model = must_alloc(sizeof *model);
    model->script = script;
    model->find_end = find_end;
    model->seed = seed;
    return model;
}

void model_clear(struct model *model)
{
    for (process_id id = 1; id <= model->script->process_count; id++) {
        struct model_process *process = &model->processes[id];
        struct object *objects = process->objects;
        memset(process, 0, (char *)&objects[model->script->name_count + 1] - (char *)process);
        memset(&objects[NAME_LIMIT + 1], 0, (ID_COUNT - NAME_LIMIT - 1) * sizeof *objects);
    }
    memset(&model->memories[1], 0, model->memory_count * sizeof *model->memories);
    memset(&model->syncs[1], 0, model->sync_count * sizeof *model->syncs);
    memset(&model->memory_count, 0, sizeof *model - offsetof(struct model, memory_count));
}

void model_apply(struct model *model, const struct instruction *instruction)
{
    model->expected = (struct expected){0};
    handlers[instruction->verb](model, instruction);
    if (model->expected.begins_wait)
        model->race.rule = rule_of_wait(model, instruction);
}

void model_conclude(struct model *model)
{
    if (model->race.open)
        refuse(model, FORMAT_RULE, "the script ends in a race: %s has yet to expect or expect-held",
               who(model, model->race.waiter.process));
    if (model->unmet_count > 0)
        refuse(model, UNMET_WAIT, "the script ends while %s waits for a value that nothing signals",
               who(model, model->unmet[0].stamp.stream / QUEUE_COUNT));
    for (process_id id = 1; id <= model->script->process_count; id++) {
        const struct model_process *process = &model->processes[id];
        if (process->reading && !process->gone)
            refuse(model, FORMAT_RULE, "the script ends before %s checks its read of %s",
                   who(model, id), what(model, process->reading));
        if (process->lost_stdin && !process->gone)
            refuse(model, FORMAT_RULE,
                   "%s gave up its standard input, so it must exit or be killed", who(model, id));
    }
}
