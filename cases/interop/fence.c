/* Vulkan fences: whose signal and whose reset each sharer sees. */
#include "cases/interop/moves.h"

static void signal_and_finish(struct sync *fence)
{
    signal_sync(fence->owner, fence, 0);
    CHECK(host_wait(fence, 0, FOREVER));
}

static void expect_state(struct sync *fence, bool signalled, const char *after)
{
    if (query_sync(fence) != signalled || host_wait(fence, 0, 0) != signalled)
        fail_case("the %s's fence is %s after %s", fence->owner->seat->role,
                  signalled ? "unsignalled" : "signalled", after);
}

static void one_state(struct stage *s)
{
    struct link *fence = share_semaphore(s);
    struct sync *sides[] = {fence->near, fence->far};

    expect_state(fence->far, false, "creation");
    CHECK(!host_wait(fence->far, 0, 2e-3));
    for (size_t turn = 0; turn < 4; turn++) {
        struct sync *one = sides[turn % 2], *other = sides[1 - turn % 2];
        signal_and_finish(one);
        expect_state(other, true, "the other side's signal");
        reset_fence(other);
        expect_state(one, false, "the other side's reset");
    }
}

static void export_resets_source(struct stage *s)
{
    struct sync *source = producers_own(s);

    signal_sync(s->producer, source, 0);
    struct sync *copy = import_sync(s->consumer, export_sync(source));
    finish(s->producer);
    expect_state(source, false, "exporting a sync_fd");
    CHECK(host_wait(copy, 0, FOREVER));

    signal_and_finish(source);
    reset_fence(copy);
    expect_state(source, true, "a reset of a copy");
    expect_state(copy, false, "its reset");
}

static void temporary_import(struct stage *s)
{
    struct sync *source = producers_own(s);
    struct sync *target = create_sync(s->consumer, sync_spec_of(s));

    signal_and_finish(source);
    import_temporarily(target, export_sync(source));
    CHECK(host_wait(target, 0, FOREVER));
    expect_state(target, true, "a wait, which does not end a temporary import");
    reset_fence(target);
    expect_state(target, false, "the reset that ends a temporary import");
    if (s->test->handle == HANDLE_OPAQUE_FD)
        expect_state(source, true, "the reset that ends the other side's temporary import");
}

static void reset_unsignals_restored_payload(struct stage *s)
{
    struct link *permanent = share_semaphore(s);
    struct sync *visitor = producers_own(s);

    signal_and_finish(permanent->near);
    import_temporarily(permanent->far, export_sync(visitor));
    expect_state(permanent->far, false, "temporarily importing an unsignalled fence");
    reset_fence(permanent->far);
    expect_state(permanent->near, false, "the other side's reset");
    signal_and_finish(permanent->near);
    expect_state(permanent->far, true, "a signal of its restored payload");
}

static const struct scenario scenarios[] = {
    {
        .name = "one_state",
        .why = "A signal or a reset through either sharer is seen by the other.",
        .rules = "VK-XFENCE-03 VK-XFENCE-02",
        .run = one_state,
        .object = OBJECT_FENCE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .arrangements = BIT(PRODUCER_EXPORTS) | BIT(THIRD_EXPORTS),
    },
    {
        .name = "export_resets_source",
        .why = "Exporting a sync_fd resets the fence, and from then on the copy is on its own.",
        .rules = "VK-XFENCE-06 VK-XFENCE-04",
        .run = export_resets_source,
        .object = OBJECT_FENCE,
        .handles = BIT(HANDLE_SYNC_FD),
        .pairs = VK_TO_VK,
    },
    {
        .name = "temporary_import",
        .why = "A reset, not a wait, ends a temporary import, and spares the imported payload.",
        .rules = "VK-XFENCE-05",
        .run = temporary_import,
        .object = OBJECT_FENCE,
        .pairs = VK_TO_VK,
    },
    {
        .name = "reset_restores_payload",
        .why = "The reset that ends a temporary import applies to the permanent payload.",
        .rules = "VK-XFENCE-05 VK-XFENCE-03",
        .run = reset_unsignals_restored_payload,
        .object = OBJECT_FENCE,
        .handles = BIT(HANDLE_OPAQUE_FD),
    },
};
REGISTER_SCENARIOS(scenarios);
