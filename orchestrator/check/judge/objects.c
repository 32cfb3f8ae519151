/* The lives of objects and payloads, and what to call them. */
#include "orchestrator/check/judge/state.h"
#include "shared/catalogue/check.h"

struct site *site_of(struct process *process, uint32_t number)
{
    struct site *site = table_find(&process->sites, number);
    if (site || number == 0)
        return site;
    site = must_alloc(sizeof *site);
    site->number = number;
    table_add(&process->sites, site);
    return site;
}

/* OpenCL has no debug names, so its objects go by those that Vulkan gave the payload. */
struct deed deed_of(struct process *process, const char *verb, uint32_t site,
                    const struct object *object, uint64_t resource)
{
    struct deed deed = {verb, process->pid, process->program, site_of(process, site)};
    const struct object *named = table_find(&process->objects, resource);
    if (named || object)
        deed.object = (named ? named : object)->title;
    struct payload *payload = object ? object->payload : NULL;
    if (payload && !*deed.object.name)
        memcpy(deed.object.name, payload->name, sizeof payload->name);
    else if (payload && !*payload->name)
        memcpy(payload->name, deed.object.name, sizeof payload->name);
    return deed;
}

struct payload *payload_new(struct judge *judge, const struct description *description)
{
    struct payload *payload = must_alloc(sizeof *payload);
    payload->references = 1;
    payload->description = *description;
    LIST_INSERT_HEAD(&judge->payloads, payload, link);
    return payload;
}

void payload_drop(struct payload *payload)
{
    if (--payload->references > 0)
        return;
    LIST_REMOVE(payload, link);
    clear_claims(payload);
    clear_signals(payload);
    free(payload->signals.items);
    free(payload->images.items);
    free(payload);
}

bool has_unseen_side(const struct payload *payload)
{
    return payload->foreign || (payload->exported && !payload->imported);
}

struct object *object_new(struct process *process, uint64_t id, const char *label,
                          struct payload *payload)
{
    struct object *object = table_take(&process->objects, id);
    if (object)
        object_drop(object);
    object = must_alloc(sizeof *object);
    *object = (struct object){id, 1, process, payload};
    snprintf(object->title.label, sizeof object->title.label, "%s", label);
    table_add(&process->objects, object);
    return object;
}

void object_drop(void *record)
{
    struct object *object = record;
    if (--object->references > 0)
        return;
    if (object->payload) {
        bool killed = object->process->gone && !object->process->exiting;
        object->payload->bereaved |= killed;
        end_holds(object->payload, object, !killed);
        payload_drop(object->payload);
    }
    free(object);
}
