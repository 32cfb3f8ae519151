/* Making and owning memory. What it holds is in content.c. */
#include "orchestrator/script/model/parts.h"

enum {
    GUARD_SIZE = 64,
    /* No device asks more of a sub-buffer's origin, or of the offset that a buffer is bound at. */
    PART_ALIGNMENT = 4096,
};

static void split(struct contents *contents, uint64_t origin, uint64_t size, bool guards)
{
    struct region all = contents->regions[0];
    contents->regions[0] = (struct region){0, origin, guards, all.content, all.race};
    contents->regions[1] = (struct region){origin, size, false, all.content, all.race};
    contents->regions[2] =
        (struct region){origin + size, all.size - origin - size, guards, all.content, all.race};
    contents->region_count = 3;
}

static void make_memory(struct model *m, const struct instruction *in, bool shared)
{
    struct memory_spec spec = in->memory;
    enum object_kind kind = is_image(&spec) ? OBJECT_IMAGE : OBJECT_BUFFER;
    if (kind == OBJECT_IMAGE) {
        check_image(m, &spec);
        check_image_user(m, in->who.process, &spec);
        spec.size = packed_size(&spec.image);
    }
    if (in->guards && (spec.size % 4 != 0 || spec.size <= 2 * GUARD_SIZE))
        refuse(m, FORMAT_RULE, "a buffer with guards is whole 4-byte words, and more than %d bytes",
               2 * GUARD_SIZE);

    uint16_t index = new_memory_payload(m);
    struct object *object = new_object(m, in->who.process, in->names[0],
                                       (struct object){SORT_MEMORY, kind, spec.handle, index,
                                                       .exportable = shared, .size = spec.size});
    struct memory_payload *payload = &m->memories[index];
    payload->spec = spec;
    payload->shared = shared;
    payload->lodges = in->target != 0;
    payload->exporter = in->who.process;
    payload->importers = BIT(in->between[0].process) | BIT(in->between[1].process);
    payload->seed = mix_seed(m->seed, m->births);
    payload->contents =
        (struct contents){{{.size = spec.size, .content.current = pattern_poison()}},
                          1,
                          BIT(process_of(m, in->who)->api)};
    payload->holder = in->who;
    payload->held_as = in->names[0];
    payload->latest = enqueue_work(m, in->who);
    note_use(object, payload->latest);
    if (in->guards)
        split(&payload->contents, GUARD_SIZE, spec.size - 2 * GUARD_SIZE, true);
    m->expected.object = *object;
}

static void check_room(struct model *m, const struct instruction *in)
{
    const struct memory_spec *spec = &in->memory;
    if ((spec->room || in->target) &&
        (spec->dedicated || spec->udmabuf || spec->two_types || spec->image.disjoint))
        refuse(m, FORMAT_RULE,
               "room and within exclude dedicated, udmabuf, two-types and disjoint");
    if (!in->target)
        return;
    const struct object *first = object_of(m, in->who.process, in->target, BIT(SORT_MEMORY));
    if (!first->exportable || !m->memories[first->payload].spec.room ||
        first->handle != spec->handle)
        refuse(m, WRONG_OBJECT, "%s has not allocated %s with room, and with this handle type",
               who(m, in->who.process), what(m, in->target));
    if (spec->room || spec->mapped || spec->early_export)
        refuse(m, FORMAT_RULE,
               "what lies within another's allocation has no room, mapping or early export");
}

void model_allocate(struct model *m, const struct instruction *in)
{
    enum object_kind kind = is_image(&in->memory) ? OBJECT_IMAGE : OBJECT_BUFFER;
    if (!handle_carries(in->memory.handle, kind))
        refuse(m, WRONG_HANDLE, "a %s carries no memory", handle_type_names[in->memory.handle]);
    check_dma_buf(m, in);
    need_offer(m, in->who.process, kind, in->memory.handle, ABILITY_EXPORT);
    check_room(m, in);
    make_memory(m, in, true);
}

void model_private(struct model *m, const struct instruction *in)
{
    if (in->memory.size > LONGEST_ACCESS)
        refuse(m, FORMAT_RULE, "a private buffer may have at most %d MiB", LONGEST_ACCESS >> 20);
    make_memory(m, in, false);
}

void model_part(struct model *m, const struct instruction *in)
{
    const struct object *whole = object_of(m, in->who.process, in->target, BIT(SORT_MEMORY));
    struct memory_payload *payload = &m->memories[whole->payload];
    if (whole->kind != OBJECT_BUFFER || !payload->shared || payload->spec.dedicated ||
        payload->lodges)
        refuse(m, WRONG_OBJECT,
               "only a shared buffer that is not dedicated, nor within another, can have a part");
    if (payload->contents.region_count > 1)
        refuse(m, FORMAT_RULE, "%s has guards or a part already", what(m, in->target));
    if (in->offset % PART_ALIGNMENT != 0 || in->memory.size % 4 != 0 ||
        in->offset + in->memory.size > whole->size)
        refuse(m, FORMAT_RULE,
               "a part starts at a multiple of %d, is whole 4-byte words, and lies "
               "within its buffer",
               PART_ALIGNMENT);
    split(&payload->contents, in->offset, in->memory.size, false);
    m->expected.object = *new_object(
        m, in->who.process, in->names[0],
        (struct object){SORT_MEMORY, OBJECT_BUFFER, whole->handle, whole->payload,
                        .whole = in->target, .offset = in->offset, .size = in->memory.size});
}

void import_memory_handle(struct model *m, const struct instruction *in, struct object *handle)
{
    process_id importer = in->who.process;
    const struct memory_payload *payload = &m->memories[handle->payload];
    if (in->kind.made || in->memory.device_list)
        refuse(m, FORMAT_RULE, "memory is imported as it was declared, with no options");
    if (handle->kind == OBJECT_IMAGE &&
        (!(payload->importers & BIT(importer)) || importer == payload->exporter))
        refuse(m, FORMAT_RULE,
               "an image is imported only by the other processes that it is between");
    if (payload->lodges && m->processes[importer].api != API_VULKAN)
        refuse(m, FORMAT_RULE, "only Vulkan can import what lies within another's allocation");
    check_image_user(m, importer, &payload->spec);
    need_offer(m, importer, handle->kind, handle->handle, ABILITY_IMPORT);
    if (payload->spec.two_types)
        need_both_types(m, importer, handle);
    if (payload->spec.image.margin && m->processes[importer].api == API_OPENCL)
        need_offer(m, importer, OBJECT_IMAGE, handle->handle, ABILITY_ASSUME_LINEAR);
    m->expected.object = *new_object(m, importer, in->target,
                                     (struct object){SORT_MEMORY, handle->kind, handle->handle,
                                                     handle->payload, .size = payload->spec.size});
}

bool has_acquired(const struct model *m, process_id process, name_id name)
{
    const struct object *object = &m->processes[process].objects[name];
    const struct memory_payload *payload = &m->memories[object->payload];
    return object->sort == SORT_MEMORY && payload->shared && payload->holder.process == process &&
           payload->held_as == name;
}

void check_memory_destroyable(struct model *m, process_id process, name_id name)
{
    const struct model_process *owner = &m->processes[process];
    const struct memory_payload *payload = &m->memories[owner->objects[name].payload];
    if (has_acquired(m, process, name))
        refuse(m, OWNERSHIP, "%s destroys %s without releasing it", who(m, process), what(m, name));
    if (owner->reading == name)
        refuse(m, FORMAT_RULE, "%s has yet to check its read of %s", who(m, process),
               what(m, name));
    for (name_id part = 1; payload->contents.region_count > 1 && part <= m->script->name_count;
         part++)
        if (owner->objects[part].whole == name)
            refuse(m, IN_USE, "%s is destroyed before its part %s", what(m, name), what(m, part));
}

static struct object *ownable(struct model *m, const struct instruction *in, size_t index)
{
    struct object *object = object_of(m, in->who.process, in->names[index], BIT(SORT_MEMORY));
    if (object->whole || !m->memories[object->payload].shared)
        refuse(m, WRONG_OBJECT, "%s is %s, so it is neither acquired nor released",
               what(m, in->names[index]), object->whole ? "a part" : "private");
    return object;
}

void model_acquire(struct model *m, const struct instruction *in)
{
    struct stamp stamp = enqueue_work(m, in->who);
    for (size_t i = 0; i < in->count; i++) {
        struct object *object = ownable(m, in, i);
        struct memory_payload *payload = &m->memories[object->payload];
        if (payload->holder.process)
            refuse(m, OWNERSHIP, "%s acquires %s, which %s has not released",
                   who(m, in->who.process), what(m, in->names[i]), who(m, payload->holder.process));
        if (!has_passed(clock_of(m, in->who), payload->latest))
            refuse(m, OWNERSHIP,
                   "%s acquires %s, but no wait or finish orders that after the "
                   "release by %s",
                   who(m, in->who.process), what(m, in->names[i]),
                   who(m, payload->latest.stream / QUEUE_COUNT));
        m->expected.follows_own_release |=
            payload->latest.stream == stamp.stream && !has_passed(&m->host, payload->latest);
        payload->holder = in->who;
        payload->held_as = in->names[i];
        payload->latest = stamp;
        note_use(object, stamp);
    }
}

void model_release(struct model *m, const struct instruction *in)
{
    note_host_handover(m, in->who.process);
    struct stamp stamp = enqueue_work(m, in->who);
    for (size_t i = 0; i < in->count; i++) {
        struct object *object = ownable(m, in, i);
        struct memory_payload *payload = &m->memories[object->payload];
        if (!has_acquired(m, in->who.process, in->names[i]))
            refuse(m, OWNERSHIP, "%s releases %s, which it has not acquired",
                   who(m, in->who.process), what(m, in->names[i]));
        if (!has_passed(clock_of(m, in->who), payload->latest))
            refuse(m, UNORDERED_QUEUES, "%s releases %s without following its use in another queue",
                   who(m, in->who.process), what(m, in->names[i]));
        payload->holder = (struct party){0};
        payload->latest = stamp;
        note_use(object, stamp);
    }
}
