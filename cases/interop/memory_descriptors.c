/* The descriptors of memory: what they survive, and who closes them. */
#include "orchestrator/script/verbs/verbs.h"

static void import_and_read(struct builder *b, struct memory *frame, struct handle *handle)
{
    import_memory(b->consumer, frame, handle);
    acquire(b->consumer, frame);
    expect_content(b->consumer, frame);
}

static void exports_are_new(struct builder *b)
{
    struct memory *frame = written_by_exporter(b, KiB(4));
    struct handle *first = export_memory(frame);
    struct handle *second = export_memory(frame);
    expect_distinct(first, second);
    examine_handle(first, DO_EXPECT_CLOEXEC);
    examine_handle(second, DO_EXPECT_CLOEXEC);

    close_handle(first);
    import_and_read(b, frame, second);
}

static void size_by_lseek(struct builder *b)
{
    struct memory *frame = written_by_exporter(b, KiB(64) + 4);
    struct handle *handle = export_memory(frame);
    pass_handle(handle, b->consumer);
    examine_handle(handle, DO_EXPECT_SIZE);
    import_and_read(b, frame, handle);
}

/* The relay never gives the descriptor to its driver. */
static void forwarded(struct builder *b)
{
    struct memory *frame = written_by_exporter(b, KiB(64));
    struct process *relay = add_process(b, API_VULKAN, "relay");
    struct handle *handle = export_memory(frame);
    duplicate_handle(handle);
    pass_handle(handle, relay);
    duplicate_handle(handle);
    pass_handle(handle, b->consumer);
    duplicate_handle(handle);

    import_and_read(b, frame, handle);
    transform(b->consumer, frame);
    pass_memory(b->consumer, b->producer, frame);
}

/* Zero also ends a property list. The consumer loses its standard input, so it is not used again.
 */
static void any_number(struct builder *b)
{
    static const unsigned numbers[] = {777, 0};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct memory *frame = written_by_exporter(b, KiB(4));
        struct handle *handle = export_memory(frame);
        pass_handle(handle, b->consumer);
        move_to_number(handle, numbers[i]);
        import_and_read(b, frame, handle);
        free_memory(b->consumer, frame);
    }
    exit_process(b->consumer, AS_A_WORKER);
}

static void use_and_free(struct builder *b, struct memory *frame)
{
    acquire(b->consumer, frame);
    expect_content(b->consumer, frame);
    free_memory(b->consumer, frame);
}

static void closed_once(struct builder *b)
{
    struct memory *frame = written_by_exporter(b, KiB(4));
    struct handle *handle = export_memory(frame);
    pass_handle(handle, b->consumer);
    examine_handle(handle, DO_NOTE_NUMBER);

    import_memory(b->consumer, frame, handle);
    tell(b->consumer, DO_TAKE_NUMBER);
    use_and_free(b, frame);
    tell(b->consumer, DO_TAKE_NUMBER);
    give_memory(b->consumer, frame);
    use_and_free(b, frame);
    tell(b->consumer, DO_EXPECT_UNHARMED);
}

/* A driver may find one flaw before it looks at the descriptor, and another after. */
static void kept_when_refused(struct builder *b)
{
    static const enum flaw flaws[] = {FLAW_FLAGS, FLAW_SIZE, FLAW_WIDTH};
    size_t count = offers(b->consumer, OBJECT_IMAGE, b->test->handle, ABILITY_IMPORT) ? 3 : 2;
    struct memory *frame = written_by_exporter(b, KiB(4));
    struct handle *handle = export_memory(frame);

    for (size_t i = 0; i < count; i++)
        expect_import_refused(b->consumer, handle, flaws[i]);
    import_and_read(b, frame, handle);
    remark("tried %zu of %zu flawed imports", count, COUNT_OF(flaws));
}

static const struct scenario scenarios[] = {
    {
        .name = "exports_are_new",
        .why = "Each export is a new close-on-exec descriptor that the application may close.",
        .rules = "VK-XMEM-02 VK-XMEM-03",
        .run = exports_are_new,
        .object = OBJECT_BUFFER,
        .pairs = VK_TO_VK,
    },
    {
        .name = "size_by_lseek",
        .why = "Another process can learn a dma_buf's size from its descriptor alone.",
        .rules = "VK-XMEM-16",
        .run = size_by_lseek,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_DMA_BUF),
        .pairs = VK_TO_VK,
    },
    {
        .name = "forwarded",
        .why = "A descriptor still works after dup and a trip through a third process.",
        .rules = "CL-XMEM-08 VK-XMEM-04",
        .run = forwarded,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "any_number",
        .why = "A descriptor works under a high number, and under 0.",
        .rules = "CL-XMEM-08 VK-XMEM-04",
        .run = any_number,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "closed_once",
        .why = "A new file that takes the number of an imported descriptor is left alone.",
        .rules = "CL-XMEM-07 VK-XMEM-05 A-01",
        .run = closed_once,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "kept_when_refused",
        .why = "After a refused import the descriptor is open, the same file, and importable.",
        .rules = "CL-XMEM-07 CL-XMEM-24",
        .run = kept_when_refused,
        .object = OBJECT_BUFFER,
        .pairs = VK_TO_CL,
    },
};
REGISTER_SCENARIOS(scenarios);
