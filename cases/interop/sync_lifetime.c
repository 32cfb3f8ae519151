/* The descriptors of semaphores and fences: who owns them, and what they outlive. */
#include "cases/interop/moves.h"

typedef void (*ending)(struct sync *);

static void kill_exporter(struct sync *original)
{
    kill_process(original->owner);
}

static void outlives_exporter(struct builder *b)
{
    const ending *end = b->argument;
    struct sync_spec spec = sync_spec_of(b);
    struct sync *original =
        create_exportable(choose_exporter(b->producer, b->consumer, spec.kind, spec.handle));
    struct handle *near = export_sync(original);
    struct handle *far = export_sync(original);
    pass_handle(far, b->consumer);
    /* One side imports before the end and the other after, and neither has used it. */
    struct link *ready = link_of(import_sync(b->producer, near), NULL);

    (*end)(original);
    ready->far = import_sync(b->consumer, far);
    expect_link_orders(b->producer, b->consumer, ready);
}

/* A release may block until the wait is over, so this says nothing of what the wait orders. */
static void released_in_use(struct builder *b)
{
    struct link *ready = share_semaphore(b);

    start_race(b->producer, b->consumer);
    signal_link(b->producer, ready);
    if (b->producer->api == API_OPENCL)
        destroy_sync(ready->near);
    wait_link(b->consumer, ready);
    if (b->consumer->api == API_OPENCL)
        destroy_sync(ready->far);
    expect_held_back(b->consumer);
}

static struct handle *forward(struct handle *handle, struct process *relay)
{
    duplicate_handle(handle);
    pass_handle(handle, relay);
    duplicate_handle(handle);
    return handle;
}

static void forwarded(struct builder *b)
{
    struct link *ready = share_semaphore(b);
    struct process *relay = add_process(b, b->consumer->api, "relay");
    bool copied = handle_is_copy(b->test->handle);
    if (!copied)
        ready->far = import_sync(b->consumer, forward(export_sync(ready->original), relay));

    finish(relay);
    start_race(b->producer, b->consumer);
    signal_link(b->producer, ready);
    if (copied)
        forward(ready->in_flight, relay);
    wait_link(b->consumer, ready);
    expect_held_back(b->consumer);
}

/* The stall keeps a sync_fd from being -1. */
static struct handle *real_export(struct sync *source)
{
    if (handle_is_copy(source->spec.handle)) {
        finish(source->owner);
        slow_down(source->owner, 2e-3);
        signal_sync(source->owner, source, 0);
    }
    return export_sync(source);
}

static struct handle *fresh_export(struct sync *source)
{
    struct handle *handle = real_export(source);
    examine_handle(handle, DO_EXPECT_CLOEXEC);
    return handle;
}

static void use_and_destroy(struct sync *source, struct sync *imported)
{
    if (!handle_is_copy(source->spec.handle))
        signal_sync(source->owner, source, 0);
    wait_sync(imported->owner, imported, 0);
    finish(imported->owner);
    destroy_sync(imported);
}

static void exports_are_new(struct builder *b)
{
    struct sync *source = create_exportable(b->producer);
    struct handle *first = fresh_export(source);
    struct handle *second = fresh_export(source);

    close_handle(first);
    use_and_destroy(source, import_sync(b->consumer, second));
}

static void no_leak(struct builder *b)
{
    begin_leak_loop(b, 240);
    struct link *ready = share_semaphore(b);
    pass_signal(b->producer, b->consumer, ready);
    destroy_link(ready);
    end_block(b);
}

static void no_leak_on_reimport(struct builder *b)
{
    struct link *ready = share_semaphore(b);
    ready->reimports = true;
    pass_signal(b->producer, b->consumer, ready);

    begin_leak_loop(b, 240);
    /* The stall keeps the export from being -1, which has nothing to leak. */
    slow_down(b->producer, 1e-4);
    pass_signal(b->producer, b->consumer, ready);
    end_block(b);
}

static void no_leak_unused(struct builder *b)
{
    begin_leak_loop(b, 24);
    struct sync *source = create_exportable(b->producer);
    struct sync *target = import_sync(b->consumer, real_export(source));
    if (b->consumer->api == API_VULKAN) {
        import_into(target, real_export(source));
        import_temporarily(target, real_export(source));
        import_temporarily(target, real_export(source));
    }
    finish(b->producer);
    destroy_sync(target);
    destroy_sync(source);
    end_block(b);
}

static void no_leak_when_temporary(struct builder *b)
{
    struct sync *target = create_sync(b->consumer, sync_spec_of(b));

    begin_leak_loop(b, 24);
    struct sync *source = create_exportable(b->producer);
    signal_sync(b->producer, source, 0);
    import_temporarily(target, export_sync(source));
    wait_sync(b->consumer, target, 0);
    finish(b->consumer);
    finish(b->producer);
    if (target->spec.kind == OBJECT_FENCE)
        reset_fence(target);
    destroy_sync(source);
    end_block(b);
}

static void no_leak_with_memory(struct builder *b)
{
    expect_no_leak_with_memory(b, 32);
}

static void closed_once(struct builder *b)
{
    struct sync *source = create_exportable(b->producer);
    struct handle *handle = fresh_export(source);
    pass_handle(handle, b->consumer);
    examine_handle(handle, DO_NOTE_NUMBER);

    struct sync *imported = import_sync(b->consumer, handle);
    tell(b->consumer, DO_TAKE_NUMBER);
    use_and_destroy(source, imported);
    tell(b->consumer, DO_TAKE_NUMBER);
    source = create_exportable(b->producer);
    use_and_destroy(source, import_sync(b->consumer, fresh_export(source)));
    tell(b->consumer, DO_EXPECT_UNHARMED);
}

static void kept_when_refused(struct builder *b)
{
    struct sync *source = create_exportable(b->producer);
    struct handle *handle = export_sync(source);

    expect_import_refused(b->consumer, handle, FLAW_TYPE);
    expect_link_orders(b->producer, b->consumer, link_of(source, import_sync(b->consumer, handle)));
}

static void bogus_refused(struct builder *b)
{
    import_bogus(b->consumer, b->test->scenario->object, b->test->handle);
}

static const struct variant endings[] = {
    {"destroyed", &(ending){destroy_sync}}, {"killed", &(ending){kill_exporter}}, {NULL}};

static const struct scenario scenarios[] = {
    {
        .name = "outlives_exporter",
        .why = "A descriptor and an unused import each keep the semaphore alive.",
        .rules = "CL-XSEM-08 VK-XSEM-03",
        .run = outlives_exporter,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .arrangements = BIT(THIRD_EXPORTS),
        .variants = endings,
    },
    {
        .name = "released_in_use",
        .why =
            "A release while the signal or wait is pending neither crashes nor frees the waiter.",
        .rules = "CL-SEM-18",
        .run = released_in_use,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = CL_TO_VK | VK_TO_CL,
    },
    {
        .name = "forwarded",
        .why = "A descriptor still works after dup and a trip through a third process.",
        .rules = "CL-XSEM-07 VK-XSEM-03",
        .run = forwarded,
        .object = OBJECT_SEMAPHORE,
        .pairs = CL_TO_VK | VK_TO_CL | VK_TO_VK,
    },
    {
        .name = "exports_are_new",
        .why = "Each export is a new close-on-exec descriptor that the application may close.",
        .rules = "VK-XSEM-02 CL-XSEM-07 A-07",
        .run = exports_are_new,
        .object = OBJECT_SEMAPHORE,
        .pairs = CL_TO_CL | VK_TO_VK,
    },
    {
        .name = "exports_are_new",
        .why = "Each export of a fence is a new close-on-exec descriptor.",
        .rules = "VK-XFENCE-01",
        .run = exports_are_new,
        .object = OBJECT_FENCE,
        .pairs = VK_TO_VK,
    },
    {
        .name = "no_leak",
        .why = "Open descriptors level off over many cycles of export, import, use and release.",
        .rules = "CL-XSEM-10 VK-XSEM-03 VK-XSEM-02",
        .run = no_leak,
        .object = OBJECT_SEMAPHORE,
        .pairs = CL_TO_CL | VK_TO_CL | VK_TO_VK,
        .arrangements = BIT(PRODUCER_EXPORTS),
    },
    {
        .name = "no_leak",
        .why = "Open descriptors level off over many cycles of sharing a fence.",
        .rules = "VK-XFENCE-02 VK-XFENCE-01",
        .run = no_leak,
        .object = OBJECT_FENCE,
        .pairs = VK_TO_VK,
    },
    {
        .name = "no_leak_on_reimport",
        .why = "A re-import closes the descriptor that it replaces.",
        .rules = "CL-XSEM-10 CL-XSEM-18 VK-XSEM-03",
        .run = no_leak_on_reimport,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_SYNC_FD),
        .pairs = CL_TO_CL | VK_TO_VK,
    },
    {
        .name = "no_leak_unused",
        .why = "An import that is replaced or destroyed with no wait leaves no descriptor.",
        .rules = "CL-XSEM-10 VK-XSEM-03 VK-XSEM-06",
        .run = no_leak_unused,
        .object = OBJECT_SEMAPHORE,
        .pairs = VK_TO_CL | VK_TO_VK,
    },
    {
        .name = "no_leak_unused",
        .why = "An import into a fence that is replaced or destroyed leaves no descriptor.",
        .rules = "VK-XFENCE-02",
        .run = no_leak_unused,
        .object = OBJECT_FENCE,
        .pairs = VK_TO_VK,
    },
    /* Every import of a sync_fd is temporary, so no_leak has those. */
    {
        .name = "no_leak_when_temporary",
        .why = "A temporary import that a wait has ended leaves no descriptor.",
        .rules = "VK-XSEM-03 VK-XSEM-07",
        .run = no_leak_when_temporary,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = VK_TO_VK,
    },
    {
        .name = "no_leak_when_temporary",
        .why = "A temporary import that a reset has ended leaves no descriptor.",
        .rules = "VK-XFENCE-02 VK-XFENCE-05",
        .run = no_leak_when_temporary,
        .object = OBJECT_FENCE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = VK_TO_VK,
    },
    {
        .name = "no_leak_with_memory",
        .why = "Some drivers leak only when a semaphore guards the imported memory.",
        .rules = "CL-XSEM-10 CL-XMEM-07 VK-XSEM-03 VK-XMEM-05",
        .run = no_leak_with_memory,
        .object = OBJECT_SEMAPHORE,
        .pairs = VK_TO_CL | VK_TO_VK,
    },
    {
        .name = "closed_once",
        .why = "A new file on an imported descriptor's number survives the semaphore's release.",
        .rules = "CL-XSEM-10 VK-XSEM-03 A-01",
        .run = closed_once,
        .object = OBJECT_SEMAPHORE,
        .pairs = VK_TO_CL | VK_TO_VK,
    },
    {
        .name = "closed_once",
        .why = "A new file on an imported descriptor's number survives the fence's destruction.",
        .rules = "VK-XFENCE-02 A-01",
        .run = closed_once,
        .object = OBJECT_FENCE,
        .pairs = VK_TO_VK,
    },
    {
        .name = "kept_when_refused",
        .why = "After a refused import the descriptor is open, the same file, and importable.",
        .rules = "CL-XSEM-10 CL-SEM-19",
        .run = kept_when_refused,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = VK_TO_CL,
    },
    {
        .name = "bogus_refused",
        .why = "A descriptor that is no semaphore is refused and left open (advisory).",
        .rules = "VK-XSEM-17",
        .run = bogus_refused,
        .object = OBJECT_SEMAPHORE,
        .pairs = VK_TO_VK,
    },
    {
        .name = "bogus_refused",
        .why = "A descriptor that is no fence is refused and left open (advisory).",
        .rules = "VK-XFENCE-09",
        .run = bogus_refused,
        .object = OBJECT_FENCE,
        .pairs = VK_TO_VK,
    },
};
REGISTER_SCENARIOS(scenarios);
