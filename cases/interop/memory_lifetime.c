/* Storage lasts as long as any object or descriptor that names it, in any process. */
#include "orchestrator/script/verbs/verbs.h"

/* How a process gives up its objects. */
typedef void (*ending)(struct process *, struct memory *const *, size_t);

/* Storage that was wrongly freed still looks right until something else takes its place. */
static void free_and_reuse(struct process *process, struct memory *const *memories, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free_memory(process, memories[i]);
    for (size_t i = 0; i < count; i++)
        private_buffer(process, memories[i]->spec.size);
    finish(process);
}

static void exit_with(struct process *process, struct memory *const *memories, size_t count)
{
    (void)memories, (void)count;
    exit_process(process, AS_A_WORKER);
}

static void die_with(struct process *process, struct memory *const *memories, size_t count)
{
    (void)memories, (void)count;
    kill_process(process);
}

/* An unused import is all that holds two payloads, and a descriptor all that holds the third. */
static void outlives_exporter(struct builder *b)
{
    const ending *end = b->argument;
    struct memory *frames[] = {written_by_exporter(b, MiB(2)), written_in_host_memory(b, KiB(64)),
                               written_by_exporter(b, MiB(2))};
    give_memory(b->consumer, frames[0]);
    give_memory(b->consumer, frames[1]);
    struct handle *handle = export_memory(frames[2]);
    pass_handle(handle, b->consumer);

    (*end)(b->producer, frames, COUNT_OF(frames));
    private_buffer(b->consumer, MiB(4));
    import_memory(b->consumer, frames[2], handle);
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        acquire(b->consumer, frames[i]);
        expect_content(b->consumer, frames[i]);
        transform(b->consumer, frames[i]);
        pass_memory(b->consumer, b->consumer, frames[i]);
    }
}

/* The importer must neither clear the storage nor write back what it last saw. */
static void outlives_importer(struct builder *b)
{
    const ending *end = b->argument;
    struct memory *frame = share_buffer(b, KiB(64));
    move_memory(b->producer, b->consumer, frame);
    write_pattern(b->consumer, frame);
    pass_memory(b->consumer, b->producer, frame);
    transform(b->producer, frame);
    release(b->producer, frame);
    finish(b->producer);

    (*end)(b->consumer, &frame, 1);
    acquire(b->producer, frame);
    expect_content(b->producer, frame);
}

static void no_leak(struct builder *b)
{
    struct memory *frame = written_by_exporter(b, KiB(4));
    begin_leak_loop(b, b->test->scenario->stress ? 1100 : 240);
    give_memory(b->consumer, frame);
    free_memory(b->consumer, frame);
    end_block(b);
    acquire(b->producer, frame);
    expect_content(b->producer, frame);
}

static void no_leak_in_use(struct builder *b)
{
    begin_leak_loop(b, 100);
    struct memory *frame = share_buffer(b, KiB(4));
    write_pattern(b->producer, frame);
    pass_memory(b->producer, b->consumer, frame);
    discard_memory(b, frame);
    end_block(b);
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
