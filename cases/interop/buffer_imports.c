/* What an import is: one more name for the exporter's storage, and nothing else. */
#include <inttypes.h>

#include "orchestrator/stage/script.h"

static void keeps_contents(struct stage *s)
{
    struct memory *frames[] = {written_by_exporter(s, KiB(64)), written_in_host_memory(s, KiB(64))};

    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        give_memory(s->consumer, frames[i]);
        acquire(s->consumer, frames[i]);
        expect_content(s->consumer, frames[i]);
        pass_memory(s->consumer, s->producer, frames[i]);
    }
}

static void pass_to_twin(struct actor *from, struct memory *memory, struct actor *to,
                         struct memory *twin)
{
    transform(from, memory);
    release(from, memory);
    finish(from);
    acquire(to, twin);
    expect_content(to, twin);
}

/* Each import sees what the other wrote, and the second goes on when the first is gone. */
static void play_twins(struct stage *s, struct actor *twin_owner)
{
    struct memory *frame = share_buffer(s, KiB(64));
    struct memory *twin = import_again(twin_owner, frame);

    write_pattern(s->producer, frame);
    pass_to_twin(s->producer, frame, twin_owner, twin);
    pass_to_twin(twin_owner, twin, s->consumer, frame);
    pass_to_twin(s->consumer, frame, twin_owner, twin);
    free_memory(s->consumer, frame);
    pass_to_twin(twin_owner, twin, s->producer, frame);
}

static void imported_twice(struct stage *s)
{
    play_twins(s, s->consumer);
}

static void two_contexts(struct stage *s)
{
    play_twins(s, second_context(s->consumer, "consumer's second context"));
}

static void imported_by_exporter(struct stage *s)
{
    require_offer(API_VULKAN, OBJECT_BUFFER, s->test->handle, "import");
    play_twins(s, s->producer);
}

static int64_t heap_usage(struct actor *actor)
{
    return answered_bytes(ask(actor, (struct step){OP_HEAP_USAGE}));
}

/* The figure is an estimate, so this only advises. */
static void counts_as_usage(struct stage *s)
{
    struct actor *exporter =
        choose_exporter(s->producer, s->consumer, OBJECT_BUFFER, s->test->handle);
    heap_usage(s->consumer);
    struct memory *frame =
        allocate(exporter, (struct memory_spec){.size = MiB(64), .handle = s->test->handle});

    int64_t before = heap_usage(s->consumer);
    give_memory(s->consumer, frame);
    acquire(s->consumer, frame);
    write_pattern(s->consumer, frame);
    finish(s->consumer);
    int64_t growth = heap_usage(s->consumer) - before;
    if (growth < (int64_t)frame->spec.size / 2)
        advise("importing and writing %" PRIu64
               " bytes changed the importer's heapUsage by %" PRId64,
               frame->spec.size, growth);
}

static void import_bogus(struct actor *actor)
{
    struct memory_spec spec = {.size = KiB(64), .handle = actor->stage->test->handle};
    expect_import_refused(actor, spec, bogus_handle(actor, spec.handle));
}

static void bogus_refused(struct stage *s)
{
    require_offer(API_VULKAN, OBJECT_BUFFER, s->test->handle, "import");
    advisory_probe(s->consumer, import_bogus);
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
