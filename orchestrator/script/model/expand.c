/* Compound instructions, spelled out as the primitives that they stand for. */
#include "orchestrator/script/model/parts.h"
#include "orchestrator/script/model/walk.h"

static void walk_on_name(struct walk *walk, enum verb verb, struct party party, name_id name)
{
    walk_on(walk, (struct instruction){verb, .who = party, .count = 1, .names = {name}});
}

/* Unless the declaration says otherwise, its object is between the first two processes. */
static struct instruction with_sides(struct model *m, const struct instruction *in)
{
    struct instruction declaration = *in;
    for (process_id id = 1; id <= m->script->process_count; id++)
        if (m->processes[id].objects[in->names[0]].sort != SORT_ABSENT)
            refuse(m, FORMAT_RULE, "%s already has something named %s", who(m, id),
                   what(m, in->names[0]));
    if (!in->between[0].process && !m->processes[2].host)
        refuse(m, FORMAT_RULE, "a shared object needs two processes, declared before it");
    if (!in->between[0].process) {
        declaration.between[0].process = 1;
        declaration.between[1].process = 2;
    }
    if (declaration.between[0].process == declaration.between[1].process)
        refuse(m, FORMAT_RULE, "between takes two different processes");
    return declaration;
}

static void give(struct walk *walk, const struct instruction *declaration, struct party taker,
                 bool device_list)
{
    struct party exporter = declaration->who;
    name_id name = declaration->names[0];
    if (taker.process == exporter.process)
        return;
    walk_on(walk, (struct instruction){DO_EXPORT, .who = exporter, .count = 1, .names = {name},
                                       .target = PASSING_HANDLE});
    walk_on(walk, (struct instruction){DO_SEND, .who = exporter, .other = taker, .count = 1,
                                       .names = {PASSING_HANDLE}});
    walk_on(walk,
            (struct instruction){DO_IMPORT, .who = taker, .count = 1, .names = {PASSING_HANDLE},
                                 .target = name, .memory.device_list = device_list});
}

static void share_memory(struct walk *walk, struct instruction declaration)
{
    name_id name = declaration.names[0];
    declaration.verb = DO_ALLOCATE;
    walk_on(walk, declaration);
    walk_on_name(walk, DO_RELEASE, declaration.who, name);
    walk_on(walk, (struct instruction){DO_FINISH, .who = declaration.who});
    give(walk, &declaration, declaration.between[1], false);
    give(walk, &declaration, declaration.between[0], false);
    walk_on_name(walk, DO_ACQUIRE, declaration.between[0], name);
}

void expand_buffer(struct walk *walk, const struct instruction *in)
{
    struct instruction declaration = with_sides(walk->model, in);
    declaration.memory.barred_types = walk->barred_types;
    walk->barred_types = 0;
    share_memory(walk, declaration);
}

static void settle_modifier(struct walk *walk, struct image_spec *image)
{
    struct modifier_spec *modifier = &image->modifier;
    if (walk->modifier) {
        modifier->value = *walk->modifier;
        image->linear = modifier->value == MODIFIER_LINEAR;
    } else if (modifier->form != NO_MODIFIER && !image->linear && !modifier->value) {
        modifier->value = ANY_MODIFIER;
    }
    walk->modifier = NULL;
}

void expand_image(struct walk *walk, const struct instruction *in)
{
    const struct performer *performer = walk->performer;
    struct instruction declaration = with_sides(walk->model, in);
    settle_modifier(walk, &declaration.memory.image);
    walk->declined = performer && !performer->find_routes(walk->self, &declaration);
    share_memory(walk, declaration);
    if (performer)
        performer->count_image(walk->self, &declaration.memory.image, !walk->declined);
}

/* A sync_fd stands for one signal, so the script exports and imports each by itself. */
static void share_sync(struct walk *walk, const struct instruction *in, enum object_kind kind)
{
    struct instruction declaration = with_sides(walk->model, in);
    walk_on(walk,
            (struct instruction){DO_CREATE, .who = in->who, .count = 1, .names = {in->names[0]},
                                 .kind = chosen(kind), .exports = chosen(in->memory.handle),
                                 .memory.device_list = in->memory.device_list});
    for (size_t side = 0; side < 2 && !handle_is_copy(in->memory.handle); side++)
        give(walk, &declaration, declaration.between[side], in->memory.device_list);
}

void expand_semaphore(struct walk *walk, const struct instruction *in)
{
    share_sync(walk, in, OBJECT_SEMAPHORE);
}

void expand_timeline(struct walk *walk, const struct instruction *in)
{
    share_sync(walk, in, OBJECT_TIMELINE);
}

void expand_fence(struct walk *walk, const struct instruction *in)
{
    share_sync(walk, in, OBJECT_FENCE);
}

static void release_if_acquired(struct walk *walk, process_id process, name_id name)
{
    const struct model *m = walk->model;
    if (has_acquired(m, process, name))
        walk_on_name(walk, DO_RELEASE,
                     m->memories[m->processes[process].objects[name].payload].holder, name);
}

void expand_free(struct walk *walk, const struct instruction *in)
{
    struct model *m = walk->model;
    name_id name = in->names[0];
    const struct object *object = object_of(m, in->who.process, name, ~0U);
    if (object->sort == SORT_HANDLE) {
        walk_on_name(walk, DO_CLOSE, in->who, name);
        return;
    }
    release_if_acquired(walk, in->who.process, name);
    walk_on(walk, (struct instruction){DO_FINISH, .who = in->who});
    walk_on_name(walk, DO_DESTROY, in->who, name);
}

void expand_discard(struct walk *walk, const struct instruction *in)
{
    struct model *m = walk->model;
    size_t freed = 0;
    for (process_id id = 1; id <= m->script->process_count; id++) {
        if (m->processes[id].objects[in->names[0]].sort != SORT_ABSENT) {
            walk_on_name(walk, DO_FREE, (struct party){id}, in->names[0]);
            freed++;
        }
    }
    if (freed == 0)
        refuse(m, WRONG_OBJECT, "nothing is named %s", what(m, in->names[0]));
}

static void free_since(struct walk *walk, uint32_t births, bool only_parts)
{
    const struct model *m = walk->model;
    for (name_id name = 1; name <= m->script->name_count; name++) {
        for (process_id id = 1; id <= m->script->process_count; id++) {
            const struct object *object = &m->processes[id].objects[name];
            if (object->birth > births && (object->whole || !only_parts))
                walk_on_name(walk, DO_FREE, (struct party){id}, name);
        }
    }
}

void discard_since(struct walk *walk, uint32_t births)
{
    free_since(walk, births, true);
    free_since(walk, births, false);
}

void release_everything(struct walk *walk)
{
    const struct script *script = walk->model->script;
    for (process_id id = 1; id <= script->process_count; id++)
        for (name_id name = 1; name <= script->name_count; name++)
            release_if_acquired(walk, id, name);
}
