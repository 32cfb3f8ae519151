/* Semaphores and fences. What is particular to timelines is in timeline.c. */
#include "orchestrator/script/model/parts.h"

struct sync_payload *current_payload(struct model *m, const struct object *sync)
{
    return &m->syncs[sync->temporary ? sync->temporary : sync->payload];
}

void note_change(struct sync_payload *payload, const char *change, process_id changer)
{
    payload->change = change;
    payload->changer = changer;
}

static struct object *sync_of(struct model *m, const struct instruction *in, size_t index)
{
    struct object *sync = object_of(m, in->who.process, in->names[index], BIT(SORT_SYNC));
    if (in->values[index] && sync->kind != OBJECT_TIMELINE)
        refuse(m, WRONG_OBJECT, "%s is no timeline, so it has no values",
               what(m, in->names[index]));
    if (index == 0)
        m->expected.object = *sync;
    return sync;
}

static void set_temporary(struct model *m, struct object *sync, uint16_t payload)
{
    if (sync->temporary)
        m->syncs[sync->temporary].users--;
    if (payload)
        m->syncs[payload].users++;
    sync->temporary = payload;
}

static void check_kind(struct model *m, const struct instruction *in, enum object_kind kind)
{
    enum api api = process_of(m, in->who)->api;
    if (is_memory(kind) || !(api_traits[api].objects & BIT(kind)))
        refuse(m, kind == OBJECT_TIMELINE ? TIMELINE_ORDER : WRONG_OBJECT,
               "%s cannot %s a %s: it is %s", who(m, in->who.process), verb_word(in->verb),
               object_kind_names[kind],
               is_memory(kind) ? "no semaphore or fence" : "not in its API");
}

void model_create(struct model *m, const struct instruction *in)
{
    enum object_kind kind = in->kind.value;
    enum handle_type handle = in->exports.value;
    check_kind(m, in, kind);
    if (in->exports.made && !handle_carries(handle, kind))
        refuse(m, WRONG_HANDLE, "a %s carries no %s", handle_type_names[handle],
               object_kind_names[kind]);
    if (in->exports.made)
        need_offer(m, in->who.process, kind, handle, ABILITY_EXPORT);
    else
        require_api(m, in, API_VULKAN);
    if (!in->exports.made && kind == OBJECT_TIMELINE)
        need_offer(m, in->who.process, kind, HANDLE_OPAQUE_FD, ABILITY_IMPORT);
    m->expected.object = *new_object(m, in->who.process, in->names[0],
                                     (struct object){SORT_SYNC, kind, handle, new_sync_payload(m),
                                                     .exportable = in->exports.made});
}

static void signal_binary(struct model *m, const struct instruction *in, size_t index)
{
    const char *name = what(m, in->names[index]);
    const struct object *sync = &m->processes[in->who.process].objects[in->names[index]];
    struct sync_payload *payload = current_payload(m, sync);
    const struct clock *clock = clock_of(m, in->who);
    if (is_blocked(m, clock))
        refuse(m, UNMET_WAIT, "%s is signalled behind a wait that nothing has met", name);
    if (payload->copied)
        refuse(m, SPENT_COPY, "%s holds a sync_fd, so it cannot be signalled", name);
    if (payload->signalled)
        refuse(m, SIGNAL_TWICE, "%s is signalled again with no %s in between", name,
               sync->kind == OBJECT_FENCE ? "reset" : "wait");
    if (!covers(clock, &payload->consumed))
        refuse(m, SIGNAL_TWICE, "nothing orders this signal of %s after the previous wait for it",
               name);
    if (sync->kind == OBJECT_FENCE)
        require_idle(m, in->who.process, in->names[index], "signals");
    payload->signalled = true;
    payload->signals[0].done = *clock;
    note_change(payload, "signal", in->who.process);
}

void model_signal(struct model *m, const struct instruction *in)
{
    require_distinct_names(m, in);
    struct stamp stamp = enqueue(m, in->who);
    for (size_t i = 0; i < in->count; i++) {
        struct object *sync = sync_of(m, in, i);
        if (sync->kind == OBJECT_TIMELINE)
            m->expected.values[i] = signal_timeline(m, in, i, clock_of(m, in->who));
        else
            signal_binary(m, in, i);
        if (in->count > 1)
            current_payload(m, sync)->listed = stamp;
        note_use(sync, stamp);
    }
}

static struct sync_payload *awaitable(struct model *m, const struct instruction *in, size_t index)
{
    const struct object *sync = &m->processes[in->who.process].objects[in->names[index]];
    struct sync_payload *payload = current_payload(m, sync);
    if (!payload->signalled && handle_is_copy(sync->handle) && !sync->exportable && payload->change)
        refuse(m, SPENT_COPY, "%s has been waited for; each round needs a new import",
               what(m, in->names[index]));
    if (!payload->signalled)
        refuse(m, WAIT_WITHOUT_SIGNAL, "%s waits for %s, which has no signal to consume",
               who(m, in->who.process), what(m, in->names[index]));
    note_waiting(m, in->who.process, &payload->signals[0].done);
    return payload;
}

static void await_fence(struct model *m, const struct instruction *in, size_t index)
{
    struct sync_payload *payload = awaitable(m, in, index);
    await_clock(m, in->who.process, &payload->signals[0].done);
    payload->seen_ready = true;
}

void model_wait(struct model *m, const struct instruction *in)
{
    require_distinct_names(m, in);
    struct stamp stamp = enqueue(m, in->who);
    struct clock *clock = clock_of(m, in->who);
    for (size_t i = 0; i < in->count; i++) {
        struct object *sync = sync_of(m, in, i);
        if (sync->kind == OBJECT_FENCE) {
            await_fence(m, in, i);
            continue;
        }
        note_use(sync, stamp);
        if (sync->kind == OBJECT_TIMELINE) {
            wait_timeline(m, in, i, stamp);
            continue;
        }
        if (is_blocked(m, clock))
            refuse(m, UNMET_WAIT, "%s is awaited behind a wait that nothing has met",
                   what(m, in->names[i]));
        struct sync_payload *payload = awaitable(m, in, i);
        /* It could otherwise take the signal that the earlier wait is for. */
        if (!covers(clock, &payload->consumed))
            refuse(m, SIGNAL_TWICE, "nothing orders this wait for %s after the previous one",
                   what(m, in->names[i]));
        merge(clock, &payload->signals[0].done);
        payload->signalled = false;
        payload->consumed = *clock;
        sync->awaited = stamp.tick;
        note_change(payload, "wait", in->who.process);
        set_temporary(m, sync, 0);
        if (!sync->exportable && !m->syncs[sync->payload].change && handle_is_copy(sync->handle))
            note_change(&m->syncs[sync->payload], "wait", in->who.process);
    }
}

/* The submitted signal that would end a wait on the host, or NULL. */
static const struct signal *host_awaited(struct model *m, const struct instruction *in,
                                         size_t index)
{
    const struct object *sync = sync_of(m, in, index);
    const struct sync_payload *payload = current_payload(m, sync);
    if (sync->kind == OBJECT_SEMAPHORE)
        refuse(m, WRONG_OBJECT, "the host cannot wait for %s, a binary semaphore",
               what(m, in->names[index]));
    if (sync->kind == OBJECT_TIMELINE)
        return signal_reaching(payload, wanted_value(m, in, index));
    return payload->signalled ? &payload->signals[0] : NULL;
}

static void await_on_host(struct model *m, const struct instruction *in, size_t index)
{
    const struct signal *signal = host_awaited(m, in, index);
    if (m->expected.object.kind == OBJECT_FENCE) {
        await_fence(m, in, index);
        return;
    }
    if (!signal)
        refuse(m, UNMET_WAIT, "%s would wait for ever: nothing has signalled that value of %s",
               who(m, in->who.process), what(m, in->names[index]));
    note_waiting(m, in->who.process, &signal->done);
    await_clock(m, in->who.process, &signal->done);
}

void model_host_wait(struct model *m, const struct instruction *in)
{
    await_on_host(m, in, 0);
}

void model_wait_any(struct model *m, const struct instruction *in)
{
    size_t signalled = 0, index = 0;
    require_distinct_names(m, in);
    for (size_t i = 0; i < in->count; i++) {
        if (host_awaited(m, in, i)) {
            signalled++;
            index = i;
        }
        if (sync_of(m, in, i)->kind != m->expected.object.kind)
            refuse(m, WRONG_OBJECT, "wait-any takes timelines or fences, and not both");
    }
    if (signalled > 1)
        refuse(m, FORMAT_RULE,
               "%zu of these have a signal, so what the wait orders would depend on timing",
               signalled);
    await_on_host(m, in, index);
}

/* A sync_fd may become ready a little after its signal is reported to be over. */
static void require_settled(struct model *m, const struct instruction *in,
                            const struct sync_payload *payload, const struct clock *done)
{
    if (!covers(&m->host, done) || (payload->copied && payload->signalled && !payload->seen_ready))
        refuse(m, FORMAT_RULE,
               "the state of %s depends on timing here; a finish or a host-wait "
               "comes first",
               what(m, in->names[0]));
}

/* The signals of one command end in any order, so seeing one does not show the rest. */
static bool may_lag(const struct model *m, const struct sync_payload *payload)
{
    return m->host.ticks[payload->listed.stream] == payload->listed.tick &&
           !has_passed(&m->finished, payload->listed);
}

void model_try_wait(struct model *m, const struct instruction *in)
{
    const struct signal *signal = host_awaited(m, in, 0);
    const struct sync_payload *payload = current_payload(m, &m->expected.object);
    m->expected.satisfied = signal && !is_blocked(m, &signal->done);
    m->expected.may_lag = m->expected.satisfied && may_lag(m, payload);
    if (m->expected.satisfied)
        require_settled(m, in, payload, &signal->done);
}

void model_expect_state(struct model *m, const struct instruction *in)
{
    const struct object *sync = sync_of(m, in, 0);
    const struct sync_payload *payload = current_payload(m, sync);
    if (sync->kind == OBJECT_SEMAPHORE)
        require_api(m, in, API_OPENCL);
    require_settled(m, in, payload, &payload->signals[0].done);
    require_settled(m, in, payload, &payload->consumed);
    m->expected.state =
        sync->kind == OBJECT_TIMELINE ? payload->signals[0].value : payload->signalled;
    m->expected.may_lag = m->expected.state && may_lag(m, payload);
    m->expected.only_advice =
        sync->kind == OBJECT_SEMAPHORE && !payload->signalled && payload->change;
    m->expected.change = payload->change;
    m->expected.changer = payload->changer;
}

/* A reset ends a temporary import, and then applies to the payload that comes back. */
void model_reset(struct model *m, const struct instruction *in)
{
    struct object *fence = sync_of(m, in, 0);
    if (fence->kind != OBJECT_FENCE)
        refuse(m, WRONG_OBJECT, "only a fence is reset, and %s is none", what(m, in->names[0]));
    require_idle(m, in->who.process, in->names[0], "resets");
    m->expected.may_lag =
        current_payload(m, fence)->signalled && may_lag(m, current_payload(m, fence));
    set_temporary(m, fence, 0);
    struct sync_payload *payload = current_payload(m, fence);
    if (payload->signalled && !covers(&m->host, &payload->signals[0].done))
        refuse(m, IN_USE, "%s is reset while its signal may be pending", what(m, in->names[0]));
    payload->signalled = false;
    note_change(payload, "reset", in->who.process);
}

static uint16_t copy_payload(struct model *m, const struct sync_payload *source)
{
    uint16_t index = new_sync_payload(m);
    struct sync_payload *copy = &m->syncs[index];
    copy->signalled = copy->copied = true;
    copy->signals[0] = source->signals[0];
    return index;
}

void export_sync_handle(struct model *m, const struct instruction *in, struct object *handle)
{
    struct object *sync = &m->processes[in->who.process].objects[in->names[0]];
    struct sync_payload *payload = current_payload(m, sync);
    if (sync->temporary &&
        (sync->kind != OBJECT_SEMAPHORE || !payload->copied || !handle_is_copy(handle->handle)))
        refuse(m, WRONG_HANDLE,
               "%s holds a temporary import, and only a semaphore's sync_fd can go out again",
               what(m, in->names[0]));
    if (sync->temporary)
        need_offer(m, in->who.process, sync->kind, handle->handle, ABILITY_REEXPORT);
    if (!handle_is_copy(handle->handle))
        return;
    if (!payload->signalled)
        refuse(m, EXPORT_WITHOUT_SIGNAL, "%s has no signal to export", what(m, in->names[0]));
    if (process_of(m, in->who)->api == API_VULKAN &&
        !has_passed(&m->host, (struct stamp){in->who.process * QUEUE_COUNT, sync->awaited}))
        refuse(m, EXPORT_WITHOUT_SIGNAL, "a queue may still wait for %s; a finish comes first",
               what(m, in->names[0]));
    handle->payload = copy_payload(m, payload);
    payload->signalled = false;
    payload->consumed = payload->signals[0].done;
    note_change(payload, "export of a sync_fd", in->who.process);
    set_temporary(m, sync, 0);
}

/* A sync_fd is only a signal, so it can go into a semaphore or a fence, whichever it came from. */
static uint16_t imported_payload(struct model *m, const struct instruction *in,
                                 const struct object *handle, enum object_kind kind)
{
    check_kind(m, in, kind);
    if (handle_is_copy(handle->handle) ? !handle_carries(handle->handle, kind)
                                       : kind != handle->kind)
        refuse(m, WRONG_HANDLE, "%s is the %s of a %s, and cannot go into a %s",
               what(m, in->names[0]), handle_type_names[handle->handle],
               object_kind_names[handle->kind], object_kind_names[kind]);
    need_offer(m, in->who.process, kind, handle->handle, ABILITY_IMPORT);
    /* Some drivers do their waiting in the import. */
    const struct sync_payload *payload = &m->syncs[handle->payload];
    if (payload->signalled)
        note_waiting(m, in->who.process, &payload->signals[0].done);
    return handle_is_copy(handle->handle) ? copy_payload(m, payload) : handle->payload;
}

void import_sync_handle(struct model *m, const struct instruction *in, struct object *handle)
{
    bool vulkan = m->processes[in->who.process].api == API_VULKAN;
    bool copy = handle_is_copy(handle->handle);
    enum object_kind natural = copy && !vulkan ? OBJECT_SEMAPHORE : handle->kind;
    enum object_kind kind = in->kind.made ? in->kind.value : natural;
    uint16_t payload = imported_payload(m, in, handle, kind);
    struct object *sync = new_object(m, in->who.process, in->target,
                                     (struct object){SORT_SYNC, kind, handle->handle, payload});
    if (copy && vulkan) {
        sync->temporary = payload;
        sync->payload = new_sync_payload(m);
        m->syncs[sync->payload].users++;
    }
    m->expected.object = *sync;
}

void model_reimport(struct model *m, const struct instruction *in)
{
    struct object *handle = begin_import(m, in);
    struct object *sync = object_of(m, in->who.process, in->target, BIT(SORT_SYNC));
    bool vulkan = m->processes[in->who.process].api == API_VULKAN;
    bool copy = handle_is_copy(handle->handle);
    if (is_memory(handle->kind))
        refuse(m, WRONG_HANDLE, "memory is only imported as a new object");
    if (!vulkan && (!copy || !current_payload(m, sync)->copied || in->temporary))
        refuse(m, WRONG_HANDLE, "OpenCL only replaces one imported sync_fd with another");
    if (in->temporary && sync->kind == OBJECT_TIMELINE)
        refuse(m, WRONG_HANDLE, "a timeline cannot be imported temporarily");
    require_idle(m, in->who.process, in->target, "imports into");
    if (!vulkan)
        need_offer(m, in->who.process, sync->kind, handle->handle, ABILITY_REIMPORT);

    uint16_t payload = imported_payload(m, in, handle, sync->kind);
    bool temporary = vulkan && (copy || in->temporary);
    set_temporary(m, sync, temporary ? payload : 0);
    if (!temporary) {
        m->syncs[payload].users++;
        m->syncs[sync->payload].users--;
        sync->payload = payload;
        sync->exportable = false;
    }
    m->expected.object = *sync;
    m->expected.object.handle = handle->handle;
    finish_import(m, in, handle);
}
