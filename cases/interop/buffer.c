/* Buffers, ordered on the host, so that none of these needs a semaphore. */
#include "orchestrator/script/verbs/verbs.h"

static void one_way(struct builder *b)
{
    struct memory *frame = share_buffer(b, KiB(64));

    write_pattern(b->producer, frame);
    pass_memory(b->producer, b->consumer, frame);
}

static void play_rounds(struct builder *b, uint64_t size, int rounds)
{
    struct memory *frame = share_buffer(b, size);

    write_pattern(b->producer, frame);
    begin_repeat(b, rounds);
    pass_memory(b->producer, b->consumer, frame);
    transform(b->consumer, frame);
    pass_memory(b->consumer, b->producer, frame);
    transform(b->producer, frame);
    end_block(b);
}

static void round_trip(struct builder *b)
{
    play_rounds(b, KiB(64), 3);
}

static void many_cycles(struct builder *b)
{
    play_rounds(b, KiB(4), 260);
}

/* A driver that copies only what it believes has changed gets one of these turns wrong. */
static void idle_turns(struct builder *b)
{
    struct memory *frame = share_buffer(b, KiB(64));

    for (int round = 0; round < 2; round++) {
        write_pattern(b->producer, frame);
        move_memory(b->producer, b->consumer, frame);
        pass_memory(b->consumer, b->producer, frame);

        write_pattern(b->producer, frame);
        move_memory(b->producer, b->consumer, frame);
        write_pattern(b->consumer, frame);
        move_memory(b->consumer, b->producer, frame);
        pass_memory(b->producer, b->consumer, frame);
        pass_memory(b->consumer, b->producer, frame);
    }
}

/* Twice, since a driver may treat an object's first acquire and release unlike the rest. */
static void share_and_trade(struct builder *b, struct memory_spec spec)
{
    struct memory *frame = share_memory(b, spec);
    trade(b, frame);
    trade(b, frame);
}

static void odd_sizes(struct builder *b)
{
    static const uint64_t sizes[] = {4, 7, 4092, 4096, 4097, 65540, MiB(2) + 4};
    struct memory_spec spec = *(const struct memory_spec *)b->argument;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        spec.size = sizes[i];
        share_and_trade(b, spec);
    }
}

static void large(struct builder *b)
{
    trade(b, share_memory(b, (struct memory_spec){.size = MiB(200) + 4}));
}

static void try_memory_types(struct builder *b, struct memory_spec spec)
{
    begin_each_memory_type(b);
    share_and_trade(b, spec);
    end_block(b);
}

static void memory_types(struct builder *b)
{
    try_memory_types(b, (struct memory_spec){.size = KiB(64)});
}

static void mapped(struct builder *b)
{
    struct process *mapper = b->consumer->api == API_VULKAN ? b->consumer : b->producer;
    mapper->reads = mapper->writes = BY_MAP;
    try_memory_types(b, (struct memory_spec){.size = KiB(64), .mapped = true});
}

static void routes(struct builder *b)
{
    static const enum route writes[] = {BY_KERNEL, BY_COPY, BY_TRANSFER, BY_MAP, BY_FILL};
    static const enum route reads[] = {BY_KERNEL, BY_COPY, BY_TRANSFER, BY_MAP};
    struct memory *frame = share_buffer(b, KiB(16) + 4);

    for (size_t w = 0; w < COUNT_OF(writes); w++) {
        for (size_t r = 0; r < COUNT_OF(reads); r++) {
            b->producer->writes = b->consumer->writes = writes[w];
            b->producer->reads = b->consumer->reads = reads[r];
            trade(b, frame);
            expect_content_from(b->producer, frame, KiB(4) + 12);
        }
    }
}

/* The consumer does all that each flag leaves it, and nothing else (U-22). */
static void access_flags(struct builder *b)
{
    static const struct {
        enum permission kernels, host;
        enum route writes, reads;
    } uses[] = {
        {MAY_ONLY_READ, MAY_READ_AND_WRITE, BY_TRANSFER, BY_KERNEL},
        {MAY_ONLY_READ, MAY_NOT_ACCESS, BY_COPY, BY_COPY},
        {MAY_ONLY_WRITE, MAY_READ_AND_WRITE, BY_KERNEL, BY_TRANSFER},
        {MAY_ONLY_WRITE, MAY_ONLY_READ, BY_KERNEL, BY_MAP},
        {MAY_READ_AND_WRITE, MAY_ONLY_WRITE, BY_MAP, BY_KERNEL},
        {MAY_READ_AND_WRITE, MAY_NOT_ACCESS, BY_KERNEL, BY_KERNEL},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        b->consumer->writes = uses[i].writes;
        b->consumer->reads = uses[i].reads;
        share_and_trade(b, (struct memory_spec){
                               .size = KiB(16), .kernels = uses[i].kernels, .host = uses[i].host});
    }
}

/* The whole is what is acquired, and one side always uses it, so a wrong origin shows. */
static void sub_buffer(struct builder *b)
{
    struct memory *whole = share_memory(b, (struct memory_spec){.size = KiB(64)});
    struct memory *part = make_part(b->consumer, whole, KiB(12), KiB(20) + 4);

    for (enum route route = BY_KERNEL; route <= BY_MAP; route++) {
        b->consumer->reads = b->consumer->writes = route;
        write_pattern(b->producer, whole);
        move_memory(b->producer, b->consumer, whole);
        expect_content(b->consumer, part);
        write_pattern(b->consumer, part);
        pass_memory(b->consumer, b->producer, whole);
    }
}

/* The list shrinks and changes its order, since each command must go by its own. */
static void several_objects(struct builder *b)
{
    struct memory *frames[STEP_OBJECTS], *reversed[STEP_OBJECTS];
    for (size_t i = 0; i < STEP_OBJECTS; i++)
        frames[i] = reversed[STEP_OBJECTS - 1 - i] = share_buffer(b, KiB(4) * (1 + i / 2));

    pass_all(b->producer, b->consumer, frames, STEP_OBJECTS);
    pass_all(b->consumer, b->producer, reversed, STEP_OBJECTS);
    pass_all(b->producer, b->consumer, reversed, 3);
    pass_all(b->consumer, b->producer, reversed, 2);
}

static void device_list(struct builder *b)
{
    share_and_trade(b, (struct memory_spec){.size = KiB(64), .device_list = true});
}

static const struct variant allocations[] = {
    {"plain", &(const struct memory_spec){.dedicated = false}},
    {"dedicated", &(const struct memory_spec){.dedicated = true}},
    {NULL},
};

static const struct scenario scenarios[] = {
    {
        .name = "one_way",
        .why = "What the producer wrote after the import is what the consumer reads.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08",
        .run = one_way,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .arrangements = EVERY_EXPORTER | BIT(CROSS_CONTEXT),
    },
    {
        .name = "one_way",
        .why = "A dma_buf can back a buffer that two sides share.",
        .rules = "CL-XMEM-03 CL-XMEM-04 CL-XMEM-09 VK-XMEM-08",
        .run = one_way,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_DMA_BUF),
        .arrangements = EVERY_EXPORTER | BIT(CROSS_CONTEXT),
    },
    {
        .name = "round_trip",
        .why = "Each side builds on the other's writes, so a copy made at any point goes stale.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08",
        .run = round_trip,
        .object = OBJECT_BUFFER,
        .arrangements = EVERY_EXPORTER | BIT(CROSS_CONTEXT),
    },
    {
        .name = "odd_sizes",
        .why = "The first and last bytes are shared when the size is no whole word or page.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08",
        .run = odd_sizes,
        .object = OBJECT_BUFFER,
        .variants = allocations,
    },
    {
        .name = "many_cycles",
        .why = "Every one of 260 round trips hands the data over, so that a rare loss shows.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08",
        .run = many_cycles,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "idle_turns",
        .why = "A turn that does nothing, only reads or only writes loses nothing.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08",
        .run = idle_turns,
        .object = OBJECT_BUFFER,
    },
    {
        .name = "large",
        .why = "Every byte of 200 MiB is shared, in both directions.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08",
        .run = large,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "memory_types",
        .why = "Every memory type that an exportable buffer may have can be shared.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08 VK-XMEM-01",
        .run = memory_types,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
    },
    {
        .name = "mapped",
        .why = "Writes and reads through a Vulkan mapping meet those of the other side's device.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08",
        .run = mapped,
        .object = OBJECT_BUFFER,
        .pairs = CL_TO_VK | FROM_VULKAN,
    },
    {
        .name = "routes",
        .why = "Every way of writing a buffer meets every way of reading it, in both directions.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08 CL-XMEM-16",
        .run = routes,
        .object = OBJECT_BUFFER,
        .arrangements = BIT(ANY_EXPORTER) | BIT(CROSS_CONTEXT),
    },
    {
        .name = "access_flags",
        .why = "Flags that limit kernels or the host do not limit what is shared.",
        .rules = "CL-XMEM-16 CL-XMEM-03 CL-XMEM-04",
        .run = access_flags,
        .object = OBJECT_BUFFER,
        .pairs = VK_TO_CL,
    },
    {
        .name = "sub_buffer",
        .why = "A sub-buffer, or a buffer bound at an offset, is exactly its part of the storage.",
        .rules = "CL-XMEM-17 VK-XMEM-08 A-08",
        .run = sub_buffer,
        .object = OBJECT_BUFFER,
        .arrangements = BIT(ANY_EXPORTER) | BIT(CROSS_CONTEXT),
    },
    {
        .name = "several_objects",
        .why = "One acquire or release covers every object of its list.",
        .rules = "CL-XMEM-12 VK-XMEM-08",
        .run = several_objects,
        .object = OBJECT_BUFFER,
        .arrangements = BIT(ANY_EXPORTER) | BIT(CROSS_CONTEXT),
    },
    {
        .name = "device_list",
        .why = "An import that names its device shares as one that does not.",
        .rules = "CL-XMEM-10 CL-XMEM-03 CL-XMEM-04",
        .run = device_list,
        .object = OBJECT_BUFFER,
        .pairs = CL_TO_CL | VK_TO_CL,
    },
};
REGISTER_SCENARIOS(scenarios);
