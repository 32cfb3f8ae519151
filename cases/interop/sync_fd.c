/* What is particular to sync files: they are copies, they can be polled, and they can be -1. */
#include "cases/interop/moves.h"

static void expect_ready(struct handle *handle)
{
    examine_handle(handle, DO_POLL);
}

static void expect_wait_completes(struct process *process, struct handle *handle)
{
    wait_sync(process, import_sync(process, handle), 0);
    finish(process);
}

static void minus_one(struct builder *b)
{
    expect_wait_completes(b->consumer, signalled_sync_fd(b->producer));
}

static void export_after_completion(struct builder *b)
{
    struct sync *source = create_exportable(b->producer);

    signal_sync(b->producer, source, 0);
    finish(b->producer);
    struct handle *done = export_sync(source);
    pass_handle(done, b->consumer);
    expect_ready(done);
    expect_wait_completes(b->consumer, done);
}

static void poll_follows_signal(struct builder *b)
{
    struct sync *source = create_exportable(b->producer);

    start_race(b->producer, b->consumer);
    signal_sync(b->producer, source, 0);
    struct handle *pending = export_sync(source);
    pass_handle(pending, b->consumer);
    expect_ready(pending);
    expect_held_back(b->consumer);
    expect_ready(pending);
}

static void export_is_a_snapshot(struct builder *b)
{
    struct link *ready = link_of(create_exportable(b->producer), NULL);
    signal_link(b->producer, ready);
    struct handle *earlier = ready->in_flight;
    finish(b->producer);
    pass_handle(earlier, b->consumer);
    expect_ready(earlier);

    start_race(b->producer, b->consumer);
    signal_link(b->producer, ready);
    expect_ready(earlier);
    wait_link(b->consumer, ready);
    expect_held_back(b->consumer);
}

static void copies_are_independent(struct builder *b)
{
    struct link *ready = link_of(create_exportable(b->producer), NULL);

    start_race(b->producer, b->consumer);
    signal_link(b->producer, ready);
    struct handle *spare = copy_handle(ready->in_flight);
    wait_link(b->consumer, ready);
    expect_held_back(b->consumer);
    expect_ready(spare);
    expect_wait_completes(b->consumer, spare);
}

/* The -1 that nobody waits on would satisfy the last wait, if it outlived the re-import. */
static void reimport(struct builder *b)
{
    struct link *ready = share_semaphore(b);
    ready->reimports = true;

    for (int round = 0; round < 3; round++)
        pass_signal(b->producer, b->consumer, ready);
    import_into(ready->far, signalled_sync_fd(b->consumer));
    wait_sync(b->consumer, ready->far, 0);
    finish(b->consumer);
    import_into(ready->far, signalled_sync_fd(b->consumer));
    expect_link_orders(b->producer, b->consumer, ready);
}

static void outlives_semaphore(struct builder *b)
{
    struct sync *source = create_exportable(b->producer);

    start_race(b->producer, b->consumer);
    signal_sync(b->producer, source, 0);
    struct handle *pending = export_sync(source);
    destroy_sync(source);
    wait_sync(b->consumer, import_sync(b->consumer, pending), 0);
    expect_held_back(b->consumer);
}

static const struct scenario scenarios[] = {
    {
        .name = "minus_one",
        .why = "The sync_fd -1 crosses the socket, imports, and counts as signalled.",
        .rules = "CL-XSEM-15 VK-XSEM-09",
        .run = minus_one,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_SYNC_FD),
        .pairs = CL_TO_CL | VK_TO_VK,
    },
    {
        .name = "minus_one",
        .why = "The sync_fd -1 imports as a signalled fence.",
        .rules = "VK-XFENCE-07",
        .run = minus_one,
        .object = OBJECT_FENCE,
        .handles = BIT(HANDLE_SYNC_FD),
        .pairs = VK_TO_VK,
    },
    {
        .name = "export_after_completion",
        .why =
            "A signal that has already run exports as -1 or as a ready file, and either imports.",
        .rules = "CL-XSEM-14 CL-XSEM-15 VK-XSEM-09",
        .run = export_after_completion,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_SYNC_FD),
    },
    {
        .name = "export_after_completion",
        .why = "A signalled fence exports as -1 or as a ready file, and either imports.",
        .rules = "CL-XSEM-16 VK-XFENCE-07",
        .run = export_after_completion,
        .object = OBJECT_FENCE,
        .handles = BIT(HANDLE_SYNC_FD),
    },
    {
        .name = "poll_follows_signal",
        .why = "poll finds an exported sync_fd ready once the signal has run, and not before.",
        .rules = "CL-XSEM-13 VK-XSEM-05",
        .run = poll_follows_signal,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_SYNC_FD),
        .pairs = CL_TO_CL | VK_TO_VK,
    },
    {
        .name = "export_is_a_snapshot",
        .why = "An export consumes the signal, and later signals do not reach it.",
        .rules = "CL-XSEM-12 CL-XSEM-11 VK-XSEM-08",
        .run = export_is_a_snapshot,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_SYNC_FD),
    },
    {
        .name = "copies_are_independent",
        .why = "A wait on one import of a sync_fd takes nothing from another.",
        .rules = "CL-XSEM-11 VK-XSEM-05",
        .run = copies_are_independent,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_SYNC_FD),
    },
    {
        .name = "reimport",
        .why = "Each round's sync_fd, or -1, replaces the payload of one and the same semaphore.",
        .rules = "CL-XSEM-17 CL-XSEM-18 CL-XSEM-19 VK-XSEM-07",
        .run = reimport,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_SYNC_FD),
        .arrangements = BIT(ANY_EXPORTER) | BIT(CROSS_CONTEXT),
    },
    {
        .name = "outlives_semaphore",
        .why = "A pending sync_fd still follows its signal after the semaphore is released.",
        .rules = "CL-XSEM-08 CL-SEM-18",
        .run = outlives_semaphore,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_SYNC_FD),
        .pairs = CL_TO_CL | CL_TO_VK,
    },
};
REGISTER_SCENARIOS(scenarios);
