#include "orchestrator/script/verbs/draft.h"

static struct sync *share_of(struct process *process, struct sync *original)
{
    if (same_context(process, original->owner))
        return original;
    struct sync *sync = case_alloc(sizeof *sync);
    *sync = (struct sync){process, share_name(process->builder, original->name), original->spec};
    return sync;
}

struct link *share_link_as(struct process *signaller, struct process *waiter, struct sync_spec spec)
{
    static const enum verb verbs[OBJECT_KIND_COUNT] = {[OBJECT_SEMAPHORE] = DO_SEMAPHORE,
                                                       [OBJECT_TIMELINE] = DO_TIMELINE,
                                                       [OBJECT_FENCE] = DO_FENCE};
    struct builder *b = signaller->builder;
    struct sync *original = case_alloc(sizeof *original);
    *original = (struct sync){choose_exporter(signaller, waiter, spec.kind, spec.handle),
                              claim_name(b, "ready"), spec};

    struct instruction declaration = on_name(verbs[spec.kind], original->owner, original->name);
    declaration.who.queue = QUEUE_MAIN;
    declaration.memory =
        (struct memory_spec){.handle = spec.handle, .device_list = spec.device_list};
    set_between(&declaration, (struct party){signaller->party.process},
                (struct party){waiter->party.process});
    emit(b, declaration);

    struct link *link = link_of(share_of(signaller, original),
                                handle_is_copy(spec.handle) ? NULL : share_of(waiter, original));
    link->original = original;
    return link;
}

struct link *share_link(struct process *signaller, struct process *waiter)
{
    return share_link_as(signaller, waiter, sync_spec_of(signaller->builder));
}

struct link *share_semaphore(struct builder *b)
{
    return share_link(b->producer, b->consumer);
}

struct link *link_of(struct sync *near, struct sync *far)
{
    struct link *link = case_alloc(sizeof *link);
    *link = (struct link){.near = near, .far = far};
    return link;
}

struct link *reversed(const struct link *link)
{
    struct link *back = link_of(link->far, link->near);
    back->used = link->used;
    return back;
}

static bool is_copied(const struct link *link)
{
    return handle_is_copy(link->near->spec.handle);
}

void destroy_link(struct link *link)
{
    if (link->original != link->near && link->original != link->far)
        destroy_sync(link->original);
    if (!is_copied(link) || link->reimports)
        destroy_sync(link->far);
    destroy_sync(link->near);
}

void add_to_list(struct instruction *instruction, const struct sync *sync)
{
    if (instruction->count == STEP_OBJECTS)
        suite_error("an instruction may name at most %d objects", STEP_OBJECTS);
    instruction->names[instruction->count++] = sync->name;
}

/* Exporting a sync_fd resets a fence; an opaque_fd's last signal must be awaited and undone. */
static void rearm_fence(struct process *process, struct link *link)
{
    if (is_copied(link))
        return;
    wait_sync(process, link->near, 0);
    reset_fence(link->near);
}

void signal_links(struct process *process, struct link *const *links, size_t count)
{
    struct instruction signal = {DO_SIGNAL, .who = process->party};
    for (size_t i = 0; i < count; i++) {
        if (links[i]->used && links[i]->near->spec.kind == OBJECT_FENCE)
            rearm_fence(process, links[i]);
        links[i]->used = true;
        add_to_list(&signal, links[i]->near);
    }
    emit(process->builder, signal);
    for (size_t i = 0; i < count; i++)
        if (is_copied(links[i]))
            links[i]->in_flight = export_sync(links[i]->near);
}

static void import_this_round(struct process *process, struct link *link)
{
    if (link->reimports && link->far) {
        finish(process);
        import_into(link->far, link->in_flight);
    } else {
        link->far = import_sync_as(process, link->in_flight, link->near->spec);
    }
    link->in_flight = NULL;
}

void wait_links(struct process *process, struct link *const *links, size_t count)
{
    struct instruction wait = {DO_WAIT, .who = process->party};
    for (size_t i = 0; i < count; i++) {
        if (is_copied(links[i]))
            import_this_round(process, links[i]);
        add_to_list(&wait, links[i]->far);
    }
    emit(process->builder, wait);
    for (size_t i = 0; i < count; i++)
        if (is_copied(links[i]) && !links[i]->reimports)
            destroy_when_idle(process, links[i]->far->name);
}

void signal_link(struct process *process, struct link *link)
{
    signal_links(process, &link, 1);
}

void wait_link(struct process *process, struct link *link)
{
    wait_links(process, &link, 1);
}

void hand_over(struct process *process, struct memory *memory, struct link *link)
{
    release(process, memory);
    if (link)
        signal_link(process, link);
    else
        finish(process);
}

void take_over(struct process *process, struct memory *memory, struct link *link)
{
    if (link)
        wait_link(process, link);
    acquire(process, memory);
}
