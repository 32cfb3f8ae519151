/* What names mean in each process, and the payloads behind them. */
#include <sys/param.h>

#include "orchestrator/script/model/parts.h"

static const char *sort_title(const struct object *object)
{
    return object->sort == SORT_HANDLE ? "descriptor" : object_kind_names[object->kind];
}

static _Noreturn void refuse_absent(struct model *m, process_id process, name_id name,
                                    unsigned sorts)
{
    enum usage usage = sorts == BIT(SORT_HANDLE) ? SPENT_HANDLE : WRONG_OBJECT;
    const char *fate = m->processes[process].objects[name].fate;
    if (fate)
        refuse(m, usage, "%s no longer has %s, which it %s", who(m, process), what(m, name), fate);
    for (process_id other = 1; other <= m->script->process_count; other++)
        if (m->processes[other].objects[name].sort != SORT_ABSENT)
            refuse(m, usage, "%s does not have %s; %s does, and can export or send it",
                   who(m, process), what(m, name), who(m, other));
    refuse(m, WRONG_OBJECT, "nothing is named %s", what(m, name));
}

struct object *object_of(struct model *m, process_id process, name_id name, unsigned sorts)
{
    struct object *object = &process_of(m, (struct party){process})->objects[name];
    if (object->sort == SORT_ABSENT)
        refuse_absent(m, process, name, sorts);
    if (!(sorts & BIT(object->sort)))
        refuse(m, WRONG_OBJECT, "this instruction takes no %s, and %s is one", sort_title(object),
               what(m, name));
    return object;
}

static unsigned *users_of(struct model *m, const struct object *object)
{
    return is_memory(object->kind) ? &m->memories[object->payload].users
                                   : &m->syncs[object->payload].users;
}

struct object *new_object(struct model *m, process_id process, name_id name, struct object object)
{
    struct object *place = &process_of(m, (struct party){process})->objects[name];
    if (place->sort != SORT_ABSENT)
        refuse(m, FORMAT_RULE, "%s already has the %s %s", who(m, process), sort_title(place),
               what(m, name));
    *place = object;
    m->processes[m->processes[process].host].needs_driver |= object.sort != SORT_HANDLE;
    place->birth = ++m->births;
    ++*users_of(m, place);
    return place;
}

void drop_object(struct model *m, struct object *object, const char *fate)
{
    --*users_of(m, object);
    if (object->temporary)
        m->syncs[object->temporary].users--;
    *object = (struct object){SORT_ABSENT, .fate = fate};
}

uint16_t new_memory_payload(struct model *m)
{
    for (size_t index = 1; index <= PAYLOAD_LIMIT; index++) {
        if (m->memories[index].users == 0) {
            m->memories[index] = (struct memory_payload){0};
            m->memory_count = MAX(m->memory_count, index);
            return (uint16_t)index;
        }
    }
    refuse(m, FORMAT_RULE, "a script may have at most %d allocations at once", PAYLOAD_LIMIT);
}

static bool is_awaited(const struct model *m, size_t payload)
{
    for (size_t i = 0; i < m->unmet_count; i++)
        if (m->unmet[i].payload == payload)
            return true;
    return false;
}

uint16_t new_sync_payload(struct model *m)
{
    for (size_t index = 1; index <= PAYLOAD_LIMIT; index++) {
        if (m->syncs[index].users == 0 && !is_awaited(m, index)) {
            m->syncs[index] = (struct sync_payload){0};
            m->sync_count = MAX(m->sync_count, index);
            return (uint16_t)index;
        }
    }
    refuse(m, FORMAT_RULE, "a script may have at most %d semaphores and fences at once",
           PAYLOAD_LIMIT);
}

void note_use(struct object *object, struct stamp stamp)
{
    object->used[stamp.stream % QUEUE_COUNT] = stamp.tick;
}

void require_idle(struct model *m, process_id process, name_id name, const char *action)
{
    const struct object *object = &m->processes[process].objects[name];
    for (uint32_t queue = 0; queue < QUEUE_COUNT; queue++)
        if (!has_passed(&m->host,
                        (struct stamp){process * QUEUE_COUNT + queue, object->used[queue]}))
            refuse(m, IN_USE, "%s %s %s while its work may still use it; a finish comes first",
                   who(m, process), action, what(m, name));
}

void require_distinct_names(struct model *m, const struct instruction *in)
{
    for (size_t i = 0; i < in->count; i++)
        for (size_t j = 0; j < i; j++)
            if (in->names[i] == in->names[j])
                refuse(m, FORMAT_RULE, "%s is listed twice", what(m, in->names[i]));
}

/* OpenCL keeps an object for the commands that use it (CL-SEM-18), and Vulkan does not. */
void model_destroy(struct model *m, const struct instruction *in)
{
    struct model_process *process = process_of(m, in->who);
    name_id name = in->names[0];
    struct object *object = object_of(m, in->who.process, name, BIT(SORT_MEMORY) | BIT(SORT_SYNC));
    if (object->sort == SORT_MEMORY)
        check_memory_destroyable(m, in->who.process, name);
    if (object->sort == SORT_MEMORY || process->api == API_VULKAN)
        require_idle(m, in->who.process, name, "destroys");
    if (process->watch == NUMBER_IMPORTED && process->watched == name)
        process->watch = NUMBER_FREED;
    drop_object(m, object, "destroyed");
}
