/* What an import is: one more name for the exporter's storage, and nothing else. */
#include "orchestrator/script/verbs/verbs.h"

static void keeps_contents(struct builder *b)
{
    struct memory *frames[] = {written_by_exporter(b, KiB(64)), written_in_host_memory(b, KiB(64))};

    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        give_memory(b->consumer, frames[i]);
        acquire(b->consumer, frames[i]);
        expect_content(b->consumer, frames[i]);
        pass_memory(b->consumer, b->producer, frames[i]);
    }
}

static void pass_to_twin(struct process *from, struct memory *memory, struct process *to,
                         struct memory *twin)
{
    transform(from, memory);
    release(from, memory);
    finish(from);
    acquire(to, twin);
    expect_content(to, twin);
}

/* Each import sees what the other wrote, and the second goes on when the first is gone. */
static void play_twins(struct builder *b, struct process *twin_owner)
{
    struct memory *frame = share_buffer(b, KiB(64));
    struct memory *twin = import_again(twin_owner, frame);

    write_pattern(b->producer, frame);
    pass_to_twin(b->producer, frame, twin_owner, twin);
    pass_to_twin(twin_owner, twin, b->consumer, frame);
    pass_to_twin(b->consumer, frame, twin_owner, twin);
    free_memory(b->consumer, frame);
    pass_to_twin(twin_owner, twin, b->producer, frame);
}

static void imported_twice(struct builder *b)
{
    play_twins(b, b->consumer);
}

static void two_contexts(struct builder *b)
{
    play_twins(b, second_context(b->consumer, "second_context"));
}

static void imported_by_exporter(struct builder *b)
{
    play_twins(b, b->producer);
}

static void counts_as_usage(struct builder *b)
{
    struct memory *frame = allocate(
        choose_exporter(b->producer, b->consumer, OBJECT_BUFFER, b->test->handle), MiB(64));

    tell(b->consumer, DO_NOTE_USAGE);
    give_memory(b->consumer, frame);
    acquire(b->consumer, frame);
    write_pattern(b->consumer, frame);
    finish(b->consumer);
    expect_usage(b->consumer, frame);
}

static void bogus_refused(struct builder *b)
{
    import_bogus(b->consumer, OBJECT_BUFFER, b->test->handle);
}

static const struct scenario scenarios[] = {
    {
        .name = "keeps_contents",
        .why = "What was written before the export is there after the import, for both sides.",
        .rules = "CL-XMEM-03 VK-XMEM-07",
        .run = keeps_contents,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "imported_twice",
        .why = "Two imports into one context are separate objects over the same storage.",
        .rules = "CL-XMEM-05 VK-XMEM-06 VK-XMEM-02",
        .run = imported_twice,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "two_contexts",
        .why = "Imports into two contexts or devices of one process share the same storage.",
        .rules = "CL-XMEM-05 VK-XMEM-06",
        .run = two_contexts,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "imported_by_exporter",
        .why = "The device that exported a payload can import it too.",
        .rules = "VK-XMEM-06",
        .run = imported_by_exporter,
        .object = OBJECT_BUFFER,
        .pairs = VK_TO_VK,
    },
    {
        .name = "counts_as_usage",
        .why = "Imported memory shows in the importer's reported heap usage (advisory).",
        .rules = "VK-XMEM-10",
        .run = counts_as_usage,
        .object = OBJECT_BUFFER,
        .pairs = VK_TO_VK,
    },
    {
        .name = "bogus_refused",
        .why = "A descriptor that is no memory is refused and left open (advisory).",
        .rules = "VK-XMEM-11",
        .run = bogus_refused,
        .object = OBJECT_BUFFER,
        .pairs = VK_TO_VK,
    },
};
REGISTER_SCENARIOS(scenarios);
