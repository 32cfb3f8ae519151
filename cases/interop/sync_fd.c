/* What is particular to sync files: they are copies, they can be polled, and they can be -1. */
#include "cases/interop/moves.h"

static void expect_ready(struct handle *handle, const char *when)
{
    /* Readiness may trail the producer's own status a little. */
    if (!becomes_ready(handle, 2))
        fail_case("poll does not find the sync_fd ready %s", when);
}

static void expect_wait_completes(struct actor *actor, struct handle *handle)
{
    wait_sync(actor, import_sync(actor, handle), 0);
    finish(actor);
}

static void minus_one(struct stage *s)
{
    require_offer(s->consumer->api, s->test->scenario->object, HANDLE_SYNC_FD, "import");
    expect_wait_completes(s->consumer, signalled_sync_fd(s->producer));
}

static void export_after_completion(struct stage *s)
{
    struct sync *source = producers_own(s);

    signal_sync(s->producer, source, 0);
    finish(s->producer);
    struct handle *done = export_sync(source);
    pass_handle(done, s->consumer);
    expect_ready(done, "after its signal has finished");
    expect_wait_completes(s->consumer, done);
}

static void poll_follows_signal(struct stage *s)
{
    struct sync *source = producers_own(s);

    start_race(s->producer, s->consumer);
    signal_sync(s->producer, source, 0);
    struct handle *pending = export_sync(source);
    pass_handle(pending, s->consumer);
    note_wait(s->consumer);
    CHECK(becomes_ready(pending, FOREVER));
    expect_held_back(s->consumer);
    expect_ready(pending, "a second time");
}

static void export_is_a_snapshot(struct stage *s)
{
    struct link *ready = link_of(producers_own(s), NULL);
    signal_link(s->producer, ready);
    struct handle *earlier = ready->in_flight;
    finish(s->producer);
    pass_handle(earlier, s->consumer);
    expect_ready(earlier, "after its signal has finished");

    start_race(s->producer, s->consumer);
    signal_link(s->producer, ready);
    if (!becomes_ready(earlier, 0))
        fail_case("a later signal of the exporter made an earlier sync_fd pending again");
    wait_link(s->consumer, ready);
    expect_held_back(s->consumer);
}

static void copies_are_independent(struct stage *s)
{
    struct link *ready = link_of(producers_own(s), NULL);

    start_race(s->producer, s->consumer);
    signal_link(s->producer, ready);
    struct handle *spare = copy_handle(ready->in_flight);
    wait_link(s->consumer, ready);
    expect_held_back(s->consumer);
    expect_ready(spare, "after a wait on another import of it");
    expect_wait_completes(s->consumer, spare);
}

/* The -1 that nobody waits on would satisfy the last wait, if it outlived the re-import. */
static void reimport(struct stage *s)
{
    struct link *ready = share_semaphore(s);
    ready->reimports = true;

    for (int round = 0; round < 3; round++)
        pass_signal(s->producer, s->consumer, ready);
    import_into(ready->far, signalled_sync_fd(s->consumer));
    wait_sync(s->consumer, ready->far, 0);
    finish(s->consumer);
    import_into(ready->far, signalled_sync_fd(s->consumer));
    expect_link_orders(s->producer, s->consumer, ready);
}

static void outlives_semaphore(struct stage *s)
{
    struct sync *source = producers_own(s);

    start_race(s->producer, s->consumer);
    signal_sync(s->producer, source, 0);
    struct handle *pending = export_sync(source);
    destroy_sync(source);
    note_wait(s->consumer);
    wait_sync(s->consumer, import_sync(s->consumer, pending), 0);
    expect_held_back(s->consumer);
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
