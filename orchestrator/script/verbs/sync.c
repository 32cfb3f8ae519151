/* Single semaphores, timelines and fences. Links, which are made of them, are in link.c. */
#include <math.h>

#include "orchestrator/script/verbs/draft.h"

struct sync_spec sync_spec_of(struct builder *b)
{
    enum object_kind kind = b->test->scenario->object;
    if (is_memory(kind))
        return (struct sync_spec){OBJECT_SEMAPHORE, HANDLE_OPAQUE_FD};
    return (struct sync_spec){kind, b->test->handle};
}

static struct sync *name_sync(struct process *process, const char *stem, struct sync_spec spec)
{
    struct sync *sync = case_alloc(sizeof *sync);
    *sync = (struct sync){process, claim_name(process->builder, stem), spec};
    return sync;
}

struct sync *create_sync(struct process *process, struct sync_spec spec)
{
    struct sync *sync = name_sync(process, spec.exportable ? "source" : "own", spec);
    struct instruction create = on_name(DO_CREATE, process, sync->name);
    create.kind = chosen(spec.kind);
    create.memory.device_list = spec.device_list;
    if (spec.exportable)
        create.exports = chosen(spec.handle);
    emit(process->builder, create);
    return sync;
}

struct sync *create_exportable(struct process *process)
{
    struct sync_spec spec = sync_spec_of(process->builder);
    spec.exportable = true;
    return create_sync(process, spec);
}

struct handle *export_sync(struct sync *sync)
{
    return export_object(sync->owner, sync->name);
}

/* The sync_fd -1 came from nothing, so an import says when it wants a fence. */
struct sync *import_sync_as(struct process *process, struct handle *handle, struct sync_spec spec)
{
    struct sync *sync = name_sync(process, "imported", spec);
    struct instruction import = {DO_IMPORT, .target = sync->name,
                                 .memory.device_list = spec.device_list};
    if (spec.kind == OBJECT_FENCE && api_traits[process->api].objects & FENCES)
        import.kind = chosen(spec.kind);
    spend_handle(process, handle, import);
    return sync;
}

struct sync *import_sync(struct process *process, struct handle *handle)
{
    return import_sync_as(process, handle, sync_spec_of(process->builder));
}

void import_into(struct sync *sync, struct handle *handle)
{
    spend_handle(sync->owner, handle, (struct instruction){DO_REIMPORT, .target = sync->name});
}

void import_temporarily(struct sync *sync, struct handle *handle)
{
    spend_handle(sync->owner, handle,
                 (struct instruction){DO_REIMPORT, .target = sync->name, .temporary = true});
}

void destroy_sync(struct sync *sync)
{
    emit_on(DO_DESTROY, sync->owner, sync->name);
    return_name(sync->owner->builder, sync->name);
}

static void emit_valued(enum verb verb, struct process *process, const struct sync *sync,
                        uint64_t value, double seconds)
{
    struct instruction instruction = on_name(verb, process, sync->name);
    instruction.values[0] = value;
    instruction.nanoseconds = llround(seconds * 1e9);
    emit(process->builder, instruction);
}

void signal_sync(struct process *process, struct sync *sync, uint64_t value)
{
    emit_valued(DO_SIGNAL, process, sync, value, 0);
}

void wait_sync(struct process *process, struct sync *sync, uint64_t value)
{
    emit_valued(DO_WAIT, process, sync, value, 0);
}

void race_signal_event(struct sync *sync)
{
    emit_on(DO_RACE_EVENT, sync->owner, sync->name);
}

void host_signal(struct sync *timeline, uint64_t value)
{
    emit_valued(DO_HOST_SIGNAL, timeline->owner, timeline, value, 0);
}

void host_wait(struct sync *sync, uint64_t value)
{
    emit_valued(DO_HOST_WAIT, sync->owner, sync, value, 0);
}

void wait_any(struct sync *const *syncs, size_t count, uint64_t value)
{
    struct instruction wait = {DO_WAIT_ANY, .who = syncs[0]->owner->party};
    for (size_t i = 0; i < count; i++) {
        add_to_list(&wait, syncs[i]);
        wait.values[i] = value;
    }
    emit(syncs[0]->owner->builder, wait);
}

void try_wait(struct sync *sync, uint64_t value, double seconds)
{
    emit_valued(DO_TRY_WAIT, sync->owner, sync, value, seconds);
}

void expect_state(struct sync *sync)
{
    emit_on(DO_EXPECT_STATE, sync->owner, sync->name);
}

void reset_fence(struct sync *fence)
{
    emit_on(DO_RESET, fence->owner, fence->name);
}
