/* What exporting and importing do to a binary semaphore: by reference, by copy, for how long. */
#include "cases/interop/moves.h"

static void export_keeps_state(struct stage *s)
{
    struct sync *original = producers_own(s);

    signal_sync(s->producer, original, 0);
    finish(s->producer);
    struct sync *imported = import_sync(s->consumer, export_sync(original));
    wait_sync(s->consumer, imported, 0);
    finish(s->consumer);

    close_handle(export_sync(original));
    expect_link_orders(s->producer, s->consumer, link_of(original, imported));
}

static void imported_twice(struct stage *s)
{
    struct sync_spec spec = sync_spec_of(s);
    struct sync *original =
        create_exportable(choose_exporter(s->producer, s->consumer, spec.kind, spec.handle));
    require_offer(s->producer->api, spec.kind, spec.handle, "import");
    struct sync *near = import_sync(s->producer, export_sync(original));
    struct sync *first = import_sync(s->consumer, export_sync(original));
    struct sync *second = import_sync(s->consumer, export_sync(original));

    pass_signal(s->consumer, s->consumer, link_of(first, second));
    destroy_sync(first);
    expect_link_orders(s->producer, s->consumer, link_of(near, second));
}

static void payload_is_shared(struct stage *s)
{
    struct link *ready = share_semaphore(s);

    if (query_sync(ready->far) != 0)
        fail_case("CL_SEMAPHORE_PAYLOAD_KHR is not 0 before any signal");
    signal_link(s->producer, ready);
    finish(s->producer);
    if (query_sync(ready->far) != 1)
        fail_case("CL_SEMAPHORE_PAYLOAD_KHR is not 1 after the producer's signal has finished");
    wait_link(s->consumer, ready);
    finish(s->consumer);
    if (query_sync(ready->far) != 0)
        advise("the payload is still 1 after a completed wait (A-03)");
}

/* A Vulkan semaphore whose own payload is signalled. */
static struct sync *signalled_semaphore(struct actor *actor)
{
    struct sync *semaphore = create_sync(actor, sync_spec_of(actor->stage));
    signal_sync(actor, semaphore, 0);
    finish(actor);
    return semaphore;
}

static void permanent_import(struct stage *s)
{
    struct link *ready = share_semaphore(s);
    ready->far = signalled_semaphore(s->consumer);

    import_into(ready->far, export_sync(ready->original));
    pass_signal(s->producer, s->consumer, ready);
    expect_link_orders(s->producer, s->consumer, ready);
}

static void temporary_import(struct stage *s)
{
    struct sync *decoy = producers_own(s);
    struct sync *source = producers_own(s);
    struct sync *target = signalled_semaphore(s->consumer);

    signal_sync(s->producer, decoy, 0);
    finish(s->producer);
    import_temporarily(target, export_sync(decoy));
    start_race(s->producer, s->consumer);
    signal_sync(s->producer, source, 0);
    struct handle *pending = export_sync(source);
    note_wait(s->consumer);
    import_temporarily(target, pending);
    wait_sync(s->consumer, target, 0);
    expect_held_back(s->consumer);

    /* Only the restored payload can satisfy this. */
    wait_sync(s->consumer, target, 0);
    finish(s->consumer);
}

static const struct scenario scenarios[] = {
    {
        .name = "export_keeps_state",
        .why = "Exporting neither loses a signal that is there nor makes one that is not.",
        .rules = "CL-XSEM-06 CL-XSEM-05 VK-XSEM-04",
        .run = export_keeps_state,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
    },
    {
        .name = "imported_twice",
        .why = "Two imports into one context are separate objects on one payload.",
        .rules = "CL-XSEM-09 VK-XSEM-03",
        .run = imported_twice,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
    },
    {
        .name = "payload_is_shared",
        .why = "The importer's payload query shows a signal made in another process.",
        .rules = "CL-SEM-16 CL-XSEM-05 A-03",
        .run = payload_is_shared,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = CL_TO_CL | VK_TO_CL,
    },
    {
        .name = "permanent_import",
        .why = "A permanent import discards the old signal, and outlasts a wait.",
        .rules = "VK-XSEM-06",
        .run = permanent_import,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = CL_TO_VK | VK_TO_VK,
    },
    {
        .name = "temporary_import",
        .why = "The latest temporary import is what a wait sees, and then the old payload is back.",
        .rules = "VK-XSEM-07 VK-XSEM-04 VK-XSEM-05",
        .run = temporary_import,
        .object = OBJECT_SEMAPHORE,
        .pairs = CL_TO_VK | VK_TO_VK,
    },
};
REGISTER_SCENARIOS(scenarios);
