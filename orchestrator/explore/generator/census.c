/* Choosing among the processes and objects that the model says there are. */
#include "orchestrator/explore/generator/draft.h"

const struct object *object_at(const struct draft *d, struct place place)
{
    return &d->model->processes[place.party.process].objects[place.name];
}

uint16_t payload_at(const struct draft *d, struct place place)
{
    const struct object *object = object_at(d, place);
    return object->temporary ? object->temporary : object->payload;
}

bool is_alive(const struct draft *d, process_id process)
{
    return d->model->processes[process].host && !d->model->processes[process].gone;
}

enum api api_in(const struct draft *d, struct party party)
{
    return d->model->processes[party.process].api;
}

bool needs_own_finish(const struct draft *d, struct place place)
{
    return api_in(d, place.party) == API_VULKAN && object_at(d, place)->used[QUEUE_MAIN] > 0;
}

static const struct end *end_in(const struct draft *d, process_id process)
{
    return d->find_end(d->model->processes[process].side, d->model->processes[process].api);
}

struct party pick_party(struct draft *d, process_id other)
{
    struct party party = {0};
    size_t seen = 0;
    for (process_id id = 1; id <= d->script->process_count; id++)
        if (id != other && is_alive(d, id) && below(d, ++seen) == 0)
            party.process = id;
    if (!party.process)
        abandon(d);
    if (api_in(d, party) == API_OPENCL && allows(d, "queues", 30))
        party.queue = (uint8_t)below(d, end_has(end_in(d, party.process), "queue.out_of_order")
                                            ? QUEUE_COUNT
                                            : QUEUE_OUT_OF_ORDER);
    return party;
}

static bool is_wanted(const struct draft *d, struct place place, struct wanted wanted)
{
    const struct object *object = object_at(d, place);
    return object->sort != SORT_ABSENT && !object->whole &&
           (!wanted.sort || object->sort == wanted.sort) &&
           (!wanted.kinds || wanted.kinds & BIT(object->kind)) &&
           (!wanted.process || place.party.process == wanted.process) &&
           (!wanted.payload || payload_at(d, place) == wanted.payload) &&
           (!wanted.exportable || (object->exportable && !object->temporary));
}

struct place find_object(struct draft *d, struct wanted wanted)
{
    struct place found = {0};
    size_t seen = 0;
    for (process_id id = 1; id <= d->script->process_count; id++)
        for (name_id name = d->outer_names + 1; name <= d->script->name_count; name++)
            if (is_wanted(d, (struct place){{id}, name}, wanted) && below(d, ++seen) == 0)
                found = (struct place){{id}, name};
    return found;
}

struct place pick_object(struct draft *d, struct wanted wanted)
{
    struct place place = find_object(d, wanted);
    if (!place.name)
        abandon(d);
    return place;
}

struct exporter pick_exporter(struct draft *d, process_id process, enum object_kind kind,
                              enum transference transference)
{
    struct exporter found = {0};
    size_t seen = 0;
    for (process_id id = 1; id <= d->script->process_count; id++)
        for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++)
            if (is_alive(d, id) && (!process || id == process) && handle_carries(handle, kind) &&
                handle_traits[handle].transference == transference &&
                end_offers(end_in(d, id), kind, handle, ability_names[ABILITY_EXPORT]) &&
                below(d, ++seen) == 0)
                found = (struct exporter){{id}, handle};
    if (!seen)
        abandon(d);
    return found;
}
