#include "orchestrator/explore/generator/draft.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"

/* A refusal spoils the model, so it starts again. */
static bool walk_again(struct draft *d)
{
    model_clear(d->model);
    d->walk = (struct walk){d->model};
    d->model->find_end = NULL;
    bool valid = walk_from(&d->walk, 0);
    d->model->find_end = d->find_end;
    return valid;
}

struct draft draft_new(end_finder *find_end, uint64_t seed)
{
    struct script *script = script_new();
    struct model *model = model_new(script, find_end, 0);
    return (struct draft){script, {model}, model, find_end, mix_seed(seed, 1), mix_seed(seed, 2)};
}

/* With `users`, whether any write awaits a read. Without, whether one can never have it. */
static bool has_unread(const struct model *m, bool users)
{
    for (size_t payload = 1; payload <= m->memory_count; payload++)
        if (m->memories[payload].unread && (users || m->memories[payload].users == 0))
            return true;
    return false;
}

void draft_drop(struct draft *d)
{
    free(d->model);
    script_free(d->script);
}

struct script *draft_finish(struct draft *d)
{
    if (has_unread(d->model, true) || !walk_conclusion(&d->walk)) {
        draft_drop(d);
        return NULL;
    }
    free(d->model);
    return d->script;
}

void abandon(struct draft *d)
{
    longjmp(*d->escape, 1);
}

static void take_back(struct draft *d, size_t length)
{
    if (d->script->length == length)
        return;
    d->script->length = length;
    walk_again(d);
}

bool try_move(struct draft *d, move *body)
{
    const struct draft before = *d;
    const size_t length = d->script->length, names = d->script->name_count;
    jmp_buf escape;
    d->escape = &escape;
    if (setjmp(escape)) {
        d->escape = before.escape;
        d->outer_names = before.outer_names;
        take_back(d, length);
        d->script->name_count = names;
        return false;
    }
    body(d);
    d->escape = before.escape;
    return true;
}

bool try_line(struct draft *d, struct instruction line)
{
    size_t length = d->script->length;
    script_insert(d->script, length, &line);
    if (walk_from(&d->walk, length) && !d->model->unsupported[0] && !has_unread(d->model, false))
        return true;
    take_back(d, length);
    return false;
}

void say(struct draft *d, struct instruction line)
{
    if (!try_line(d, line))
        abandon(d);
}

void say_on(struct draft *d, enum verb verb, struct party who, name_id name)
{
    say(d, line_on(verb, who, name));
}

void enclose(struct draft *d, size_t first, struct instruction opening)
{
    if (first == d->script->length)
        abandon(d);
    script_insert(d->script, first, &opening);
    script_insert(d->script, d->script->length, &(struct instruction){DO_END});
    if (!walk_again(d))
        abandon(d);
}

name_id new_name(struct draft *d, const char *stem)
{
    script_name name;
    snprintf(name, sizeof name, "%s", stem);
    for (unsigned number = 2; find_name(d->script, name); number++)
        snprintf(name, sizeof name, "%s%u", stem, number);
    name_id id = add_name(d->script, name);
    if (!id)
        abandon(d);
    return id;
}
