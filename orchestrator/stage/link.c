#include "orchestrator/stage/sync.h"

#include "orchestrator/stage/race.h"

static struct sync *share_of(struct actor *actor, struct sync *original)
{
    if (same_context(actor, original->owner))
        return original;
    return import_sync_as(actor, export_sync(original), original->spec);
}

struct link *share_link_as(struct actor *signaller, struct actor *waiter, struct sync_spec spec)
{
    struct actor *exporter = choose_exporter(signaller, waiter, spec.kind, spec.handle);
    spec.exportable = true;
    struct sync *original = create_sync(exporter, spec);

    struct link *link = case_alloc(sizeof *link);
    link->original = original;
    link->near = share_of(signaller, original);
    if (spec.handle == HANDLE_OPAQUE_FD)
        link->far = share_of(waiter, original);
    return link;
}

struct link *share_link(struct actor *signaller, struct actor *waiter)
{
    return share_link_as(signaller, waiter, sync_spec_of(signaller->stage));
}

struct link *share_semaphore(struct stage *stage)
{
    return share_link(stage->producer, stage->consumer);
}

struct link *reversed(const struct link *link)
{
    struct link *back = case_alloc(sizeof *back);
    *back = (struct link){.near = link->far, .far = link->near, .rounds = link->rounds};
    return back;
}

static bool is_copied(const struct link *link)
{
    return link->near->spec.handle == HANDLE_SYNC_FD;
}

void destroy_link(struct link *link)
{
    if (link->original != link->near && link->original != link->far)
        destroy_sync(link->original);
    if (!is_copied(link) || link->reimports)
        destroy_sync(link->far);
    destroy_sync(link->near);
}

static void add_to_step(struct step *step, const struct link *link, const struct sync *sync)
{
    if (step->count == STEP_OBJECTS)
        suite_error("a step may name at most %d objects", STEP_OBJECTS);
    if (sync->spec.kind == OBJECT_TIMELINE)
        step->values[step->count] = link->rounds;
    step->objects[step->count++] = sync->id;
}

/* Exporting a sync_fd resets a fence; an opaque_fd's last signal must be awaited and undone. */
static void rearm_fence(struct actor *actor, struct link *link)
{
    if (is_copied(link))
        return;
    step_on(actor, OP_WAIT, link->near->id);
    reset_fence(link->near);
}

void signal_links(struct actor *actor, struct link *const *links, size_t count)
{
    struct step step = {OP_SIGNAL};
    for (size_t i = 0; i < count; i++) {
        if (links[i]->rounds++ > 0 && links[i]->near->spec.kind == OBJECT_FENCE)
            rearm_fence(actor, links[i]);
        add_to_step(&step, links[i], links[i]->near);
    }
    take_step(actor, step);
    for (size_t i = 0; i < count; i++)
        if (is_copied(links[i]))
            links[i]->in_flight = export_sync(links[i]->near);
}

static void import_this_round(struct actor *actor, struct link *link)
{
    if (link->reimports && link->far) {
        finish(actor);
        import_into(link->far, link->in_flight);
    } else {
        link->far = import_sync_as(actor, link->in_flight, link->near->spec);
    }
    link->in_flight = NULL;
}

void wait_links(struct actor *actor, struct link *const *links, size_t count)
{
    /* Some drivers do their waiting in the import. */
    note_wait(actor);
    struct step step = {OP_WAIT};
    for (size_t i = 0; i < count; i++) {
        if (is_copied(links[i]))
            import_this_round(actor, links[i]);
        add_to_step(&step, links[i], links[i]->far);
    }
    take_step(actor, step);
    for (size_t i = 0; i < count; i++)
        if (is_copied(links[i]) && !links[i]->reimports)
            destroy_when_idle(actor, links[i]->far->id);
}

void signal_link(struct actor *actor, struct link *link)
{
    signal_links(actor, &link, 1);
}

void wait_link(struct actor *actor, struct link *link)
{
    wait_links(actor, &link, 1);
}

void hand_over(struct actor *actor, struct memory *memory, struct link *link)
{
    release(actor, memory);
    if (link)
        signal_link(actor, link);
    else
        finish(actor);
}

void take_over(struct actor *actor, struct memory *memory, struct link *link)
{
    if (link)
        wait_link(actor, link);
    acquire(actor, memory);
}
