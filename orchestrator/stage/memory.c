/* Making, sharing and owning memory. What it holds is in content.c. */
#include "orchestrator/stage/memory.h"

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

static struct memory *new_memory(struct actor *owner, struct memory_spec spec, enum op op)
{
    struct stage *stage = owner->stage;
    struct memory *memory = case_alloc(sizeof *memory);
    memory->id = claim_id(stage);
    memory->spec = spec;
    memory->present[cast_index(owner)] = true;
    memory->payload = case_alloc(sizeof *memory->payload);
    *memory->payload = (struct payload){
        .exporter = owner,
        .seed = mix_seed(stage->seed, stage->backstage->objects_made),
        .regions = {{.size = spec.size, .content.current = pattern_poison()}},
        .region_count = 1,
        .writer = owner->api,
    };
    memory->older = stage->backstage->memories;
    stage->backstage->memories = memory;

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
    return new_handle(memory->payload->exporter, memory->spec.handle,
                      (struct step){OP_EXPORT_MEMORY, .count = 1, .objects = {memory->id}});
}

static struct step import_step(const struct memory *memory, const struct handle *handle)
{
    return (struct step){OP_IMPORT_MEMORY,
                         .count = 1,
                         .objects = {memory->id},
                         .handle = handle->id,
                         .value = memory->payload->layout_undefined,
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
    bool accepted = ask(actor, import_step(memory, handle));
    if (accepted)
        return_id(actor->stage, handle->id);
    else
        close_handle(handle);
    return memory->present[cast_index(actor)] = accepted;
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
    if (test->scenario->object == OBJECT_BUFFER || test->scenario->object == OBJECT_IMAGE)
        return test->handle;
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++)
        if (offers(test->producer, OBJECT_BUFFER, handle, "import") &&
            offers(test->consumer, OBJECT_BUFFER, handle, "import"))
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

struct memory *share_buffer(struct stage *stage, uint64_t size)
{
    struct memory *memory = share_memory(stage, (struct memory_spec){.size = size});
    struct payload *payload = memory->payload;
    struct expectation poison = payload->regions[0].content;
    payload->regions[0] = (struct region){0, GUARD_SIZE, true, poison};
    payload->regions[1] = (struct region){GUARD_SIZE, size - 2 * GUARD_SIZE, false, poison};
    payload->regions[2] = (struct region){size - GUARD_SIZE, GUARD_SIZE, true, poison};
    payload->region_count = 3;
    return memory;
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
