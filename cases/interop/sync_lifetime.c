/* The descriptors of semaphores and fences: who owns them, and what they outlive. */
#include <fcntl.h>

#include "cases/interop/bystander.h"
#include "cases/interop/moves.h"

typedef void (*ending)(struct sync *);

static void kill_exporter(struct sync *original)
{
    kill_process(original->owner);
}

static void outlives_exporter(struct stage *s)
{
    const ending *end = s->argument;
    struct sync_spec spec = sync_spec_of(s);
    struct sync *original =
        create_exportable(choose_exporter(s->producer, s->consumer, spec.kind, spec.handle));
    struct handle *near = export_sync(original);
    struct handle *far = export_sync(original);
    pass_handle(far, s->consumer);
    /* One side imports before the end and the other after, and neither has used it. */
    struct link *ready = link_of(import_sync(s->producer, near), NULL);

    (*end)(original);
    ready->far = import_sync(s->consumer, far);
    expect_link_orders(s->producer, s->consumer, ready);
}

/* A release may block until the wait is over, so this says nothing of what the wait orders. */
static void released_in_use(struct stage *s)
{
    struct link *ready = share_semaphore(s);

    start_race(s->producer, s->consumer);
    signal_link(s->producer, ready);
    if (s->producer->api == API_OPENCL)
        destroy_sync(ready->near);
    wait_link(s->consumer, ready);
    if (s->consumer->api == API_OPENCL)
        destroy_sync(ready->far);
    expect_held_back(s->consumer);
}

static struct handle *forward(struct handle *handle, struct actor *relay)
{
    duplicate_handle(handle);
    pass_handle(handle, relay);
    duplicate_handle(handle);
    return handle;
}

static void forwarded(struct stage *s)
{
    struct link *ready = share_semaphore(s);
    struct actor *relay = add_actor(s, s->consumer->api, "relay");
    bool copied = s->test->handle == HANDLE_SYNC_FD;
    if (!copied)
        ready->far = import_sync(s->consumer, forward(export_sync(ready->original), relay));

    finish(relay);
    start_race(s->producer, s->consumer);
    signal_link(s->producer, ready);
    if (copied)
        forward(ready->in_flight, relay);
    wait_link(s->consumer, ready);
    expect_held_back(s->consumer);
}

static struct handle *fresh_export(struct sync *source)
{
    if (source->spec.handle == HANDLE_SYNC_FD) {
        finish(source->owner);
        slow_down(source->owner, 2e-3);
        signal_sync(source->owner, source, 0);
    }
    struct handle *handle = export_sync(source);
    int flags = handle_flags(handle);
    if (flags == -1 || flags & FD_CLOEXEC)
        return handle;
    if (source->owner->api == API_VULKAN)
        fail_case("the exported descriptor is not close-on-exec");
    advise("the exported descriptor is not close-on-exec, which OpenCL does not promise (A-07)");
    return handle;
}

static void use_and_destroy(struct sync *source, struct sync *imported)
{
    if (source->spec.handle == HANDLE_OPAQUE_FD)
        signal_sync(source->owner, source, 0);
    wait_sync(imported->owner, imported, 0);
    finish(imported->owner);
    destroy_sync(imported);
}

static void exports_are_new(struct stage *s)
{
    struct sync *source = producers_own(s);
    struct handle *first = fresh_export(source);
    struct handle *second = fresh_export(source);

    close_handle(first);
    use_and_destroy(source, import_sync(s->consumer, second));
}

static void share_signal_and_destroy(struct stage *s, void *unused)
{
    (void)unused;
    struct link *ready = share_semaphore(s);
    pass_signal(s->producer, s->consumer, ready);
    destroy_link(ready);
}

static void no_leak(struct stage *s)
{
    expect_no_descriptor_leak(s, 240, share_signal_and_destroy, NULL);
}

static void reimport_and_wait(struct stage *s, void *link)
{
    /* The stall keeps the export from being -1, which has nothing to leak. */
    slow_down(s->producer, 1e-4);
    pass_signal(s->producer, s->consumer, link);
}

static void no_leak_on_reimport(struct stage *s)
{
    struct link *ready = share_semaphore(s);
    ready->reimports = true;
    expect_no_descriptor_leak(s, 240, reimport_and_wait, ready);
}

static void no_leak_with_memory(struct stage *s)
{
    expect_no_descriptor_leak(s, 32, share_frame_and_destroy, NULL);
}

static void closed_once(struct stage *s)
{
    struct sync *source = producers_own(s);
    struct handle *handle = fresh_export(source);
    struct bystander bystander = await_number(handle, s->consumer);
    if (bystander.number == -1)
        inconclusive("the export gave -1, so there is no descriptor to close");

    struct sync *imported = import_sync(s->consumer, handle);
    try_number(&bystander, "during the import");
    use_and_destroy(source, imported);
    take_number(&bystander);
    source = producers_own(s);
    use_and_destroy(source, import_sync(s->consumer, fresh_export(source)));
    expect_unharmed(&bystander);
}

static void kept_when_refused(struct stage *s)
{
    struct sync *source = producers_own(s);
    struct handle *handle = export_sync(source);

    expect_untyped_import_refused(s->consumer, handle);
    expect_link_orders(s->producer, s->consumer, link_of(source, import_sync(s->consumer, handle)));
}

static void import_bogus(struct actor *actor)
{
    struct sync_spec spec = sync_spec_of(actor->stage);
    spec.bogus = true;
    import_sync_as(actor, bogus_handle(actor, spec.handle), spec);
}

static void bogus_refused(struct stage *s)
{
    require_offer(s->consumer->api, s->test->scenario->object, s->test->handle, "import");
    advisory_probe(s->consumer, import_bogus);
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
