/* Vulkan fences: whose signal and whose reset each sharer sees. */
#include "cases/interop/moves.h"

static void signal_and_finish(struct sync *fence)
{
    signal_sync(fence->owner, fence, 0);
    host_wait(fence, 0);
}

static void one_state(struct builder *b)
{
    struct link *fence = share_semaphore(b);
    struct sync *sides[] = {fence->near, fence->far};

    expect_state(fence->far);
    try_wait(fence->far, 0, 2e-3);
    for (size_t turn = 0; turn < 4; turn++) {
        struct sync *one = sides[turn % 2], *other = sides[1 - turn % 2];
        signal_and_finish(one);
        expect_state(other);
        reset_fence(other);
        expect_state(one);
    }
}

static void export_resets_source(struct builder *b)
{
    struct sync *source = create_exportable(b->producer);

    signal_sync(b->producer, source, 0);
    struct sync *copy = import_sync(b->consumer, export_sync(source));
    finish(b->producer);
    expect_state(source);
    host_wait(copy, 0);

    signal_and_finish(source);
    reset_fence(copy);
    expect_state(source);
    expect_state(copy);
}

static void temporary_import(struct builder *b)
{
    struct sync *source = create_exportable(b->producer);
    struct sync *target = create_sync(b->consumer, sync_spec_of(b));

    signal_and_finish(source);
    import_temporarily(target, export_sync(source));
    host_wait(target, 0);
    expect_state(target);
    reset_fence(target);
    expect_state(target);
    if (!handle_is_copy(b->test->handle))
        expect_state(source);
}

static void signal_through_temporary(struct builder *b)
{
    struct process *importers[] = {b->consumer, b->producer};
    for (size_t i = 0; i < COUNT_OF(importers); i++) {
        struct sync *source = create_exportable(b->producer);
        struct sync *target = create_sync(importers[i], sync_spec_of(b));

        import_temporarily(target, export_sync(source));
        signal_sync(importers[i], target, 0);
        finish(importers[i]);
        reset_fence(target);
        expect_state(source);
    }
}

static void reset_unsignals_restored_payload(struct builder *b)
{
    struct link *permanent = share_semaphore(b);
    struct sync *visitor = create_exportable(b->producer);

    signal_and_finish(permanent->near);
    import_temporarily(permanent->far, export_sync(visitor));
    expect_state(permanent->far);
    reset_fence(permanent->far);
    expect_state(permanent->near);
    signal_and_finish(permanent->near);
    expect_state(permanent->far);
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
        .name = "signal_through_temporary",
        .why = "A signal through a temporary import outlasts the reset that ends the import.",
        .rules = "VK-XFENCE-05 VK-XFENCE-03",
        .run = signal_through_temporary,
        .object = OBJECT_FENCE,
        .handles = BIT(HANDLE_OPAQUE_FD),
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
