/* Making, sharing and owning memory. What it holds is in content.c. */
#include "orchestrator/stage/memory.h"

#include "orchestrator/ends/end.h"
#include "orchestrator/stage/content.h"

enum {
    GUARD_SIZE = 64
};

static size_t cast_index(const struct actor *actor)
{
    size_t index = 0;
    while (!same_context(actor->stage->backstage->cast[index], actor))
        index++;
    return index;
}

static struct memory *new_object(struct actor *owner, struct memory_spec spec,
                                 struct payload *payload)
{
    struct backstage *backstage = owner->stage->backstage;
    struct memory *memory = case_alloc(sizeof *memory);
    *memory = (struct memory){claim_id(owner->stage), spec, payload, .older = backstage->memories};
    memory->present[cast_index(owner)] = true;
    return backstage->memories = memory;
}

static struct memory *new_memory(struct actor *owner, struct memory_spec spec, enum op op)
{
    struct stage *stage = owner->stage;
    struct memory *memory = new_object(owner, spec, case_alloc(sizeof(struct payload)));
    *memory->payload = (struct payload){
        .exporter = owner,
        .exported = memory->id,
        .seed = mix_seed(stage->seed, stage->backstage->objects_made),
        .regions = {{.size = spec.size, .content.current = pattern_poison()}},
        .region_count = 1,
        .writer = owner->api,
    };

    take_step(owner, (struct step){op, .count = 1, .objects = {memory->id}, .memory = spec});
    write_poison(owner, memory);
    return memory;
}

struct memory *private_buffer(struct actor *actor, uint64_t size)
{
    return new_memory(actor, (struct memory_spec){.size = size}, OP_CREATE_PRIVATE);
}

struct memory *allocate(struct actor *exporter, struct memory_spec spec)
{
    struct memory *memory = new_memory(exporter, spec, OP_CREATE_MEMORY);
    release(exporter, memory);
    finish(exporter);
    return memory;
}

struct handle *export_memory(struct memory *memory)
{
    return new_handle(
        memory->payload->exporter, memory->spec.handle,
        (struct step){OP_EXPORT_MEMORY, .count = 1, .objects = {memory->payload->exported}});
}

static struct step import_step(const struct memory *memory, const struct handle *handle)
{
    return (struct step){OP_IMPORT_MEMORY,
                         .count = 1,
                         .objects = {memory->id},
                         .handle = handle->id,
                         .duty =
                             memory->payload->layout == LAYOUT_UNTRIED ? MAY_REFUSE : MUST_ACCEPT,
                         .memory = memory->spec};
}

void import_memory(struct actor *actor, struct memory *memory, struct handle *handle)
{
    spend_handle(actor, handle, import_step(memory, handle));
    memory->present[cast_index(actor)] = true;
}

void give_memory(struct actor *actor, struct memory *memory)
{
    if (!same_context(actor, memory->payload->exporter))
        import_memory(actor, memory, export_memory(memory));
}

bool offer_memory(struct actor *actor, struct memory *memory)
{
    if (same_context(actor, memory->payload->exporter))
        return true;
    struct handle *handle = export_memory(memory);
    pass_handle(handle, actor);
    bool accepted = answered_truth(ask(actor, import_step(memory, handle)));
    if (accepted)
        return_id(actor->stage, handle->id);
    else
        close_handle(handle);
    return memory->present[cast_index(actor)] = accepted;
}

struct memory *import_again(struct actor *actor, const struct memory *memory)
{
    struct memory *twin = new_object(actor, memory->spec, memory->payload);
    import_memory(actor, twin, export_memory(twin));
    return twin;
}

void expect_import_refused(struct actor *actor, struct memory_spec spec, struct handle *handle)
{
    offer_handle(actor, handle,
                 (struct step){OP_IMPORT_MEMORY, .count = 1, .objects = {claim_id(actor->stage)},
                               .duty = MUST_REFUSE, .memory = spec});
}

void free_memory(struct actor *actor, struct memory *memory)
{
    size_t index = cast_index(actor);
    if (memory->holders[index])
        release(memory->holders[index], memory);
    finish(actor);
    step_on(actor, OP_DESTROY, memory->id);
    memory->present[index] = false;
}

void discard_memory(struct stage *stage, struct memory *memory)
{
    for (size_t i = 0; i < CAST_LIMIT; i++)
        if (memory->present[i] && !stage->backstage->cast[i]->seat->gone)
            free_memory(stage->backstage->cast[i], memory);
    return_id(stage, memory->id);
}

/* A case about semaphores takes whichever kind of memory both its sides can import. */
enum handle_type memory_handle(struct stage *stage)
{
    const struct test_case *test = stage->test;
    if (is_memory(test->scenario->object))
        return test->handle;
    const struct end *producer = stage->producer->end, *consumer = stage->consumer->end;
    const struct end *exporter = producer->api != API_VULKAN && consumer->api == API_VULKAN
                                     ? consumer
                                     : end_of(SIDE_PRODUCER, API_VULKAN);
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++)
        if (!why_ends_cannot_share(exporter, producer, handle) &&
            !why_ends_cannot_share(exporter, consumer, handle) &&
            end_offers(exporter, OBJECT_BUFFER, handle, "export") &&
            end_offers(producer, OBJECT_BUFFER, handle, "import") &&
            end_offers(consumer, OBJECT_BUFFER, handle, "import"))
            return handle;
    return HANDLE_OPAQUE_FD;
}

struct memory *share_memory(struct stage *stage, struct memory_spec spec)
{
    spec.handle = memory_handle(stage);
    struct memory *memory = allocate(
        choose_exporter(stage->producer, stage->consumer, OBJECT_BUFFER, spec.handle), spec);
    give_memory(stage->consumer, memory);
    give_memory(stage->producer, memory);
    acquire(stage->producer, memory);
    return memory;
}

static void split_payload(struct payload *payload, uint64_t origin, uint64_t size, bool guards)
{
    struct region all = payload->regions[0];
    if (payload->region_count > 1)
        suite_error("the script divides a payload twice");
    payload->regions[0] = (struct region){0, origin, guards, all.content};
    payload->regions[1] = (struct region){origin, size, false, all.content};
    payload->regions[2] =
        (struct region){origin + size, all.size - origin - size, guards, all.content};
    payload->region_count = 3;
}

struct memory *share_buffer(struct stage *stage, uint64_t size)
{
    if (size % 4 != 0 || size <= 2 * GUARD_SIZE)
        suite_error("a buffer with guard bands is whole words, and larger than they are");
    struct memory *memory = share_memory(stage, (struct memory_spec){.size = size});
    split_payload(memory->payload, GUARD_SIZE, size - 2 * GUARD_SIZE, true);
    return memory;
}

static struct memory *written_as(struct stage *stage, struct memory_spec spec)
{
    spec.handle = memory_handle(stage);
    require_ability(stage->producer->end, OBJECT_BUFFER, spec.handle, "export");
    struct actor *exporter =
        choose_exporter(stage->producer, stage->consumer, OBJECT_BUFFER, spec.handle);
    struct memory *memory = new_memory(exporter, spec, OP_CREATE_MEMORY);
    write_pattern(exporter, memory);
    release(exporter, memory);
    finish(exporter);
    return memory;
}

struct memory *written_by_exporter(struct stage *stage, uint64_t size)
{
    return written_as(stage, (struct memory_spec){.size = size});
}

struct memory *written_in_host_memory(struct stage *stage, uint64_t size)
{
    return written_as(stage, (struct memory_spec){.size = size, .prefers_host = true});
}

struct memory *make_part(struct actor *actor, struct memory *whole, uint64_t origin, uint64_t size)
{
    struct memory *part = new_object(actor, whole->spec, whole->payload);
    part->spec.size = size;
    part->origin = origin;
    split_payload(whole->payload, origin, size, false);
    take_step(actor, (struct step){OP_CREATE_PART, .count = 2, .objects = {part->id, whole->id},
                                   .origin = origin, .memory = part->spec});
    return part;
}

static void change_owner(struct actor *actor, enum op op, struct memory *const *memories,
                         size_t count)
{
    if (count > STEP_OBJECTS)
        suite_error("a step may name at most %d objects", STEP_OBJECTS);
    struct step step = {op, .count = count};
    for (size_t i = 0; i < count; i++) {
        step.objects[i] = memories[i]->id;
        memories[i]->holders[cast_index(actor)] = op == OP_ACQUIRE ? actor : NULL;
    }
    take_step(actor, step);
}

void acquire_all(struct actor *actor, struct memory *const *memories, size_t count)
{
    change_owner(actor, OP_ACQUIRE, memories, count);
}

void release_all(struct actor *actor, struct memory *const *memories, size_t count)
{
    change_owner(actor, OP_RELEASE, memories, count);
}

void acquire(struct actor *actor, struct memory *memory)
{
    acquire_all(actor, &memory, 1);
}

void release(struct actor *actor, struct memory *memory)
{
    release_all(actor, &memory, 1);
}

void move_memory(struct actor *from, struct actor *to, struct memory *memory)
{
    release(from, memory);
    finish(from);
    acquire(to, memory);
}

void release_everything(struct stage *stage)
{
    for (struct memory *memory = stage->backstage->memories; memory; memory = memory->older)
        for (size_t i = 0; i < CAST_LIMIT; i++)
            if (memory->holders[i] && !memory->holders[i]->seat->gone)
                release(memory->holders[i], memory);
}
