/* Storage lasts as long as any object or descriptor that names it, in any process. */
#include "orchestrator/stage/script.h"

/* How an actor gives up its objects. */
typedef void (*ending)(struct actor *, struct memory *const *, size_t);

/* Storage that was wrongly freed still looks right until something else takes its place. */
static void free_and_reuse(struct actor *actor, struct memory *const *memories, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free_memory(actor, memories[i]);
    for (size_t i = 0; i < count; i++)
        private_buffer(actor, memories[i]->spec.size);
    finish(actor);
}

static void exit_with(struct actor *actor, struct memory *const *memories, size_t count)
{
    (void)memories, (void)count;
    exit_process(actor);
}

static void die_with(struct actor *actor, struct memory *const *memories, size_t count)
{
    (void)memories, (void)count;
    kill_process(actor);
}

/* An unused import is all that holds two payloads, and a descriptor all that holds the third. */
static void outlives_exporter(struct stage *s)
{
    const ending *end = s->argument;
    struct memory *frames[] = {written_by_exporter(s, MiB(2)), written_in_host_memory(s, KiB(64)),
                               written_by_exporter(s, MiB(2))};
    give_memory(s->consumer, frames[0]);
    give_memory(s->consumer, frames[1]);
    struct handle *handle = export_memory(frames[2]);
    pass_handle(handle, s->consumer);

    (*end)(s->producer, frames, COUNT_OF(frames));
    private_buffer(s->consumer, MiB(4));
    import_memory(s->consumer, frames[2], handle);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        acquire(s->consumer, frames[i]);
        expect_content(s->consumer, frames[i]);
        transform(s->consumer, frames[i]);
        pass_memory(s->consumer, s->consumer, frames[i]);
    }
}

/* The importer must neither clear the storage nor write back what it last saw. */
static void outlives_importer(struct stage *s)
{
    const ending *end = s->argument;
    struct memory *frame = share_buffer(s, KiB(64));
    move_memory(s->producer, s->consumer, frame);
    write_pattern(s->consumer, frame);
    pass_memory(s->consumer, s->producer, frame);
    transform(s->producer, frame);
    release(s->producer, frame);
    finish(s->producer);

    (*end)(s->consumer, &frame, 1);
    acquire(s->producer, frame);
    expect_content(s->producer, frame);
}

static void import_and_free(struct stage *s, void *frame)
{
    give_memory(s->consumer, frame);
    free_memory(s->consumer, frame);
}

static void no_leak(struct stage *s)
{
    struct memory *frame = written_by_exporter(s, KiB(4));
    expect_no_descriptor_leak(s, s->test->scenario->stress ? 1100 : 240, import_and_free, frame);
    acquire(s->producer, frame);
    expect_content(s->producer, frame);
}

static void share_use_and_discard(struct stage *s, void *unused)
{
    (void)unused;
    struct memory *frame = share_buffer(s, KiB(4));
    write_pattern(s->producer, frame);
    pass_memory(s->producer, s->consumer, frame);
    discard_memory(s, frame);
}

static void no_leak_in_use(struct stage *s)
{
    expect_no_descriptor_leak(s, 100, share_use_and_discard, NULL);
}

static const struct variant endings[] = {
    {"freed", &(ending){free_and_reuse}},
    {"exited", &(ending){exit_with}},
    {"killed", &(ending){die_with}},
    {NULL},
};
static const struct variant importer_endings[] = {
    {"freed", &(ending){free_and_reuse}}, {"killed", &(ending){die_with}}, {NULL}};

static const struct scenario scenarios[] = {
    {
        .name = "outlives_exporter",
        .why = "A descriptor and an unused import each keep the storage and its contents alive.",
        .rules = "CL-XMEM-06 VK-XMEM-05 VK-XMEM-02",
        .run = outlives_exporter,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
        .variants = endings,
    },
    {
        .name = "outlives_importer",
        .why = "The end of an import leaves the exporter's storage as it is.",
        .rules = "CL-XMEM-06 CL-XMEM-05 VK-XMEM-05",
        .run = outlives_importer,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
        .variants = importer_endings,
    },
    {
        .name = "no_leak",
        .why = "Open descriptors level off as one payload is exported and imported 240 times.",
        .rules = "CL-XMEM-07 CL-XMEM-05 VK-XMEM-05 VK-XMEM-02 VK-XMEM-06 A-01",
        .run = no_leak,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "no_leak",
        .why = "Open descriptors level off as one payload is exported and imported 1,100 times.",
        .rules = "CL-XMEM-07 CL-XMEM-05 VK-XMEM-05 VK-XMEM-02 VK-XMEM-06 A-01",
        .run = no_leak,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
        .stress = true,
    },
    {
        .name = "no_leak_in_use",
        .why = "Open descriptors level off as fresh buffers are shared, used and freed.",
        .rules = "CL-XMEM-07 CL-XMEM-03 VK-XMEM-05 VK-XMEM-02 VK-XMEM-06 A-01",
        .run = no_leak_in_use,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
};
REGISTER_SCENARIOS(scenarios);
