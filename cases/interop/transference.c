/* What exporting and importing do to a payload: by reference, by copy, for how long. */
#include "cases/interop/moves.h"

static void export_keeps_state(struct builder *b)
{
    struct sync *original = create_exportable(b->producer);

    signal_sync(b->producer, original, 0);
    finish(b->producer);
    struct sync *imported = import_sync(b->consumer, export_sync(original));
    wait_sync(b->consumer, imported, 0);
    finish(b->consumer);

    close_handle(export_sync(original));
    expect_link_orders(b->producer, b->consumer, link_of(original, imported));
}

static void imported_twice(struct builder *b)
{
    struct sync_spec spec = sync_spec_of(b);
    struct sync *original =
        create_exportable(choose_exporter(b->producer, b->consumer, spec.kind, spec.handle));
    struct sync *near = import_sync(b->producer, export_sync(original));
    struct sync *first = import_sync(b->consumer, export_sync(original));
    struct sync *second = import_sync(b->consumer, export_sync(original));

    pass_signal(b->consumer, b->consumer, link_of(first, second));
    destroy_sync(first);
    expect_link_orders(b->producer, b->consumer, link_of(near, second));
}

static void payload_is_shared(struct builder *b)
{
    struct link *ready = share_semaphore(b);

    expect_state(ready->far);
    signal_link(b->producer, ready);
    finish(b->producer);
    expect_state(ready->far);
    wait_link(b->consumer, ready);
    finish(b->consumer);
    expect_state(ready->far);
}

/* A Vulkan semaphore whose own payload is signalled. */
static struct sync *signalled_semaphore(struct process *process)
{
    struct sync *semaphore = create_sync(process, sync_spec_of(process->builder));
    signal_sync(process, semaphore, 0);
    finish(process);
    return semaphore;
}

static void permanent_import(struct builder *b)
{
    struct link *ready = share_semaphore(b);
    ready->far = signalled_semaphore(b->consumer);

    import_into(ready->far, export_sync(ready->original));
    pass_signal(b->producer, b->consumer, ready);
    expect_link_orders(b->producer, b->consumer, ready);
}

static void temporary_import(struct builder *b)
{
    struct sync *decoy = create_exportable(b->producer);
    struct sync *source = create_exportable(b->producer);
    struct sync *target = signalled_semaphore(b->consumer);

    signal_sync(b->producer, decoy, 0);
    finish(b->producer);
    import_temporarily(target, export_sync(decoy));
    start_race(b->producer, b->consumer);
    signal_sync(b->producer, source, 0);
    struct handle *pending = export_sync(source);
    import_temporarily(target, pending);
    wait_sync(b->consumer, target, 0);
    expect_held_back(b->consumer);

    /* Only the restored payload can satisfy this. */
    wait_sync(b->consumer, target, 0);
    finish(b->consumer);
}

static void temporary_over_shared(struct builder *b)
{
    struct link *ready = share_semaphore(b);
    struct sync *visitor = create_exportable(b->consumer);

    signal_sync(b->consumer, visitor, 0);
    finish(b->consumer);
    import_temporarily(ready->far, export_sync(visitor));
    wait_link(b->consumer, ready);
    finish(b->consumer);
    expect_link_orders(b->producer, b->consumer, ready);
}

static void permanent_over_temporary(struct builder *b)
{
    struct sync *source = create_exportable(b->producer);
    struct sync *visitor = create_exportable(b->consumer);
    struct sync *target = create_sync(b->consumer, sync_spec_of(b));

    signal_sync(b->consumer, visitor, 0);
    finish(b->consumer);
    import_temporarily(target, export_sync(visitor));
    import_into(target, export_sync(source));
    expect_link_orders(b->producer, b->consumer, link_of(source, target));
}

static void reexported(struct builder *b)
{
    struct process *relay = add_process(b, API_VULKAN, "relay");
    struct sync *source = create_exportable(b->producer);
    struct sync *middle = create_exportable(relay);

    start_race(b->producer, b->consumer);
    signal_sync(b->producer, source, 0);
    import_temporarily(middle, export_sync(source));
    wait_sync(b->consumer, import_sync(b->consumer, export_sync(middle)), 0);
    expect_held_back(b->consumer);

    /* An import that outlived the export would let this waiter go at once. */
    expect_link_orders(relay, b->consumer, link_of(middle, NULL));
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
    {
        .name = "temporary_over_shared",
        .why = "A semaphore is still shared once a temporary import into it has ended.",
        .rules = "VK-XSEM-07 VK-XSEM-04",
        .run = temporary_over_shared,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = VK_TO_VK,
        .arrangements = BIT(PRODUCER_EXPORTS) | BIT(CONSUMER_EXPORTS),
    },
    {
        .name = "permanent_over_temporary",
        .why = "A permanent import discards a temporary payload that no wait has used.",
        .rules = "VK-XSEM-06",
        .run = permanent_over_temporary,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = VK_TO_VK,
    },
    {
        .name = "permanent_over_temporary",
        .why = "A permanent import discards a temporary payload that no reset has ended.",
        .rules = "VK-XFENCE-10",
        .run = permanent_over_temporary,
        .object = OBJECT_FENCE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = VK_TO_VK,
    },
    {
        .name = "reexported",
        .why = "An imported sync_fd can be exported again, which ends the import.",
        .rules = "VK-XSEM-08 VK-XSEM-11",
        .run = reexported,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_SYNC_FD),
        .pairs = VK_TO_VK,
    },
};
REGISTER_SCENARIOS(scenarios);
