/* Single semaphores, timelines and fences. Links, which are made of them, are in link.c. */
#include "orchestrator/stage/sync.h"

#include "orchestrator/stage/race.h"

struct sync_spec sync_spec_of(struct stage *stage)
{
    const struct test_case *test = stage->test;
    enum object_kind kind = test->scenario->object;
    if (is_memory(kind))
        return (struct sync_spec){OBJECT_SEMAPHORE, HANDLE_OPAQUE_FD};
    return (struct sync_spec){kind, test->handle};
}

static struct step step_for(const struct sync *sync, enum op op, uint64_t value)
{
    return (struct step){op, .count = 1, .objects = {sync->id}, .values = {value}};
}

static struct step step_with_spec(const struct sync *sync, enum op op, enum import_duty duty)
{
    return (struct step){op, .count = 1, .objects = {sync->id}, .duty = duty, .sync = sync->spec};
}

static struct sync *name_sync(struct actor *actor, struct sync_spec spec)
{
    struct sync *sync = case_alloc(sizeof *sync);
    *sync = (struct sync){actor, claim_id(actor->stage), spec};
    return sync;
}

struct sync *create_sync(struct actor *actor, struct sync_spec spec)
{
    if (spec.exportable)
        require_ability(actor->end, spec.kind, spec.handle, "export");
    struct sync *sync = name_sync(actor, spec);
    take_step(actor, step_with_spec(sync, OP_CREATE_SYNC, MUST_ACCEPT));
    return sync;
}

struct sync *create_exportable(struct actor *actor)
{
    struct sync_spec spec = sync_spec_of(actor->stage);
    spec.exportable = true;
    return create_sync(actor, spec);
}

struct handle *export_sync(struct sync *sync)
{
    return new_handle(sync->owner, sync->spec.handle, step_for(sync, OP_EXPORT_SYNC, 0));
}

static void import(struct sync *sync, struct handle *handle, bool temporary)
{
    require_ability(sync->owner->end, sync->spec.kind, handle->type, "import");
    struct step step = step_with_spec(sync, OP_IMPORT_SYNC, MUST_ACCEPT);
    step.sync.temporary = temporary;
    spend_handle(sync->owner, handle, step);
}

struct sync *import_sync_as(struct actor *actor, struct handle *handle, struct sync_spec spec)
{
    spec.exportable = false;
    struct sync *sync = name_sync(actor, spec);
    import(sync, handle, false);
    return sync;
}

struct sync *import_sync(struct actor *actor, struct handle *handle)
{
    return import_sync_as(actor, handle, sync_spec_of(actor->stage));
}

void expect_untyped_import_refused(struct actor *actor, struct handle *handle)
{
    struct sync *refused = name_sync(actor, sync_spec_of(actor->stage));
    offer_handle(actor, handle, step_with_spec(refused, OP_IMPORT_SYNC, MUST_REFUSE));
}

void import_into(struct sync *sync, struct handle *handle)
{
    if (sync->owner->api == API_OPENCL)
        require_ability(sync->owner->end, OBJECT_SEMAPHORE, handle->type, "reimport");
    import(sync, handle, false);
}

void import_temporarily(struct sync *sync, struct handle *handle)
{
    import(sync, handle, true);
}

void destroy_sync(struct sync *sync)
{
    step_on(sync->owner, OP_DESTROY, sync->id);
    return_id(sync->owner->stage, sync->id);
}

void signal_sync(struct actor *actor, struct sync *sync, uint64_t value)
{
    take_step(actor, step_for(sync, OP_SIGNAL, value));
}

void wait_sync(struct actor *actor, struct sync *sync, uint64_t value)
{
    note_wait(actor);
    take_step(actor, step_for(sync, OP_WAIT, value));
}

void host_signal(struct sync *timeline, uint64_t value)
{
    take_step(timeline->owner, step_for(timeline, OP_HOST_SIGNAL, value));
}

bool host_wait(struct sync *sync, uint64_t value, double seconds)
{
    struct step step = step_for(sync, OP_HOST_WAIT, value);
    step.timeout = (uint64_t)(seconds * 1e9);
    note_wait(sync->owner);
    return answered_truth(ask(sync->owner, step));
}

uint64_t query_sync(struct sync *sync)
{
    return answered_payload(ask(sync->owner, step_for(sync, OP_QUERY_SYNC, 0)));
}

void reset_fence(struct sync *fence)
{
    step_on(fence->owner, OP_RESET_FENCE, fence->id);
}
