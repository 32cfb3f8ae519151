/* Making and sharing memory. Using it is in content.c. */
#include "orchestrator/ends/end.h"
#include "orchestrator/script/verbs/draft.h"

/* A case about semaphores takes whichever kind of memory both its sides can import. */
static enum handle_type memory_handle(struct builder *b)
{
    if (is_memory(b->test->scenario->object))
        return b->test->handle;
    const struct end *producer = b->producer->end, *consumer = b->consumer->end;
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

static struct memory *name_memory(struct process *owner, const char *stem, struct memory_spec spec)
{
    struct memory *memory = case_alloc(sizeof *memory);
    name_id name = claim_name(owner->builder, stem);
    *memory = (struct memory){name, spec, owner, name};
    return memory;
}

static struct instruction making(enum verb verb, const struct memory *memory)
{
    struct instruction instruction = on_name(verb, memory->exporter, memory->name);
    instruction.memory = memory->spec;
    return instruction;
}

static struct memory *share(struct process *first, struct process *second, struct memory_spec spec,
                            bool guards)
{
    spec.handle = memory_handle(first->builder);
    struct memory *memory =
        name_memory(choose_exporter(first, second, memory_kind(&spec), spec.handle),
                    is_image(&spec) ? "picture" : "frame", spec);
    struct instruction declaration = making(is_image(&spec) ? DO_IMAGE : DO_BUFFER, memory);
    declaration.guards = guards;
    set_between(&declaration, first->party, second->party);
    emit(first->builder, declaration);
    return memory;
}

struct memory *share_between(struct process *first, struct process *second, struct memory_spec spec)
{
    return share(first, second, spec, false);
}

struct memory *share_memory(struct builder *b, struct memory_spec spec)
{
    return share(b->producer, b->consumer, spec, false);
}

struct memory *share_buffer(struct builder *b, uint64_t size)
{
    return share(b->producer, b->consumer, (struct memory_spec){.size = size}, true);
}

struct memory *share_within(struct builder *b, const struct memory *first, struct memory_spec spec)
{
    spec.handle = first->spec.handle;
    struct memory *memory =
        name_memory(first->exporter, is_image(&spec) ? "picture" : "frame", spec);
    struct instruction declaration = making(is_image(&spec) ? DO_IMAGE : DO_BUFFER, memory);
    declaration.target = first->exported;
    emit(b, declaration);
    return memory;
}

struct memory *private_buffer(struct process *process, uint64_t size)
{
    struct memory *memory = name_memory(process, "scratch", (struct memory_spec){.size = size});
    emit(process->builder, making(DO_PRIVATE, memory));
    return memory;
}

static struct memory *allocate_as(struct process *exporter, struct memory_spec spec, bool written)
{
    spec.handle = memory_handle(exporter->builder);
    struct memory *memory = name_memory(exporter, "frame", spec);
    emit(exporter->builder, making(DO_ALLOCATE, memory));
    if (written)
        write_pattern(exporter, memory);
    release(exporter, memory);
    finish(exporter);
    return memory;
}

struct memory *allocate(struct process *exporter, uint64_t size)
{
    return allocate_as(exporter, (struct memory_spec){.size = size}, false);
}

struct memory *written_by_exporter(struct builder *b, uint64_t size)
{
    return allocate_as(b->producer, (struct memory_spec){.size = size}, true);
}

struct memory *written_in_host_memory(struct builder *b, uint64_t size)
{
    return allocate_as(b->producer, (struct memory_spec){.size = size, .prefers_host = true}, true);
}

struct memory *make_part(struct process *process, struct memory *whole, uint64_t origin,
                         uint64_t size)
{
    struct memory *part = name_memory(process, "slice", (struct memory_spec){.size = size});
    struct instruction instruction = making(DO_PART, part);
    instruction.target = whole->name;
    instruction.offset = origin;
    emit(process->builder, instruction);
    return part;
}

struct handle *export_memory(struct memory *memory)
{
    return export_object(memory->exporter, memory->exported);
}

void import_memory(struct process *process, struct memory *memory, struct handle *handle)
{
    spend_handle(process, handle, (struct instruction){DO_IMPORT, .target = memory->name});
}

void give_memory(struct process *process, struct memory *memory)
{
    if (!same_context(process, memory->exporter))
        import_memory(process, memory, export_memory(memory));
}

static struct memory *import_twin(struct process *process, const struct memory *memory,
                                  struct handle *handle)
{
    struct memory *twin = name_memory(memory->exporter, "twin", memory->spec);
    twin->exported = memory->exported;
    import_memory(process, twin, handle);
    return twin;
}

struct memory *import_again(struct process *process, const struct memory *memory)
{
    return import_twin(process, memory, export_object(memory->exporter, memory->exported));
}

struct memory *import_as_opaque_fd(struct process *process, const struct memory *memory)
{
    return import_twin(process, memory,
                       export_as(memory->exporter, memory->exported, HANDLE_OPAQUE_FD));
}

void free_memory(struct process *process, struct memory *memory)
{
    emit_on(DO_FREE, process, memory->name);
}

void discard_memory(struct builder *b, struct memory *memory)
{
    emit(b, (struct instruction){DO_DISCARD, .count = 1, .names = {memory->name}});
    return_name(b, memory->name);
}
