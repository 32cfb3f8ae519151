/* Buffers, ordered on the host, so that none of these needs a semaphore. */
#include "orchestrator/stage/script.h"

static void one_way(struct stage *s)
{
    struct memory *frame = share_buffer(s, KiB(64));

    write_pattern(s->producer, frame);
    pass_memory(s->producer, s->consumer, frame);
}

static void play_rounds(struct stage *s, uint64_t size, int rounds)
{
    struct memory *frame = share_buffer(s, size);

    write_pattern(s->producer, frame);
    for (int round = 0; round < rounds; round++) {
        pass_memory(s->producer, s->consumer, frame);
        transform(s->consumer, frame);
        pass_memory(s->consumer, s->producer, frame);
        transform(s->producer, frame);
    }
}

static void round_trip(struct stage *s)
{
    play_rounds(s, KiB(64), 3);
}

static void many_cycles(struct stage *s)
{
    play_rounds(s, KiB(4), 260);
}

/* A driver that copies only what it believes has changed gets one of these turns wrong. */
static void idle_turns(struct stage *s)
{
    struct memory *frame = share_buffer(s, KiB(64));

    for (int round = 0; round < 2; round++) {
        write_pattern(s->producer, frame);
        move_memory(s->producer, s->consumer, frame);
        pass_memory(s->consumer, s->producer, frame);

        write_pattern(s->producer, frame);
        move_memory(s->producer, s->consumer, frame);
        write_pattern(s->consumer, frame);
        move_memory(s->consumer, s->producer, frame);
        pass_memory(s->producer, s->consumer, frame);
        pass_memory(s->consumer, s->producer, frame);
    }
}

/* Twice, since a driver may treat an object's first acquire and release unlike the rest. */
static void share_and_trade(struct stage *s, struct memory_spec spec)
{
    struct memory *frame = share_memory(s, spec);
    trade(s, frame);
    trade(s, frame);
}

static void odd_sizes(struct stage *s)
{
    static const uint64_t sizes[] = {4, 7, 4092, 4096, 4097, 65540, MiB(2) + 4};
    struct memory_spec spec = *(const struct memory_spec *)s->argument;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        spec.size = sizes[i];
        share_and_trade(s, spec);
    }
}

static void large(struct stage *s)
{
    trade(s, share_memory(s, (struct memory_spec){.size = MiB(200) + 4}));
}

static void try_memory_types(struct stage *s, struct memory_spec spec)
{
    spec.handle = memory_handle(s);
    struct actor *exporter = choose_exporter(s->producer, s->consumer, OBJECT_BUFFER, spec.handle);
    uint32_t types =
        answered_memory_types(ask(exporter, (struct step){OP_QUERY_TYPES, .memory = spec}));
    if (types == 0 && spec.mapped)
        skip_case("the Vulkan device advertises no host-visible memory type for the buffer");
    if (types == 0)
        fail_case("the Vulkan device offers no memory type for a buffer that it can export");
    for (uint32_t type = 0; type < 32; type++) {
        spec.barred_types = ~BIT(type);
        if (types & BIT(type))
            share_and_trade(s, spec);
    }
}

static void memory_types(struct stage *s)
{
    try_memory_types(s, (struct memory_spec){.size = KiB(64)});
}

static void mapped(struct stage *s)
{
    struct actor *mapper = s->consumer->api == API_VULKAN ? s->consumer : s->producer;
    mapper->reads = mapper->writes = BY_MAP;
    try_memory_types(s, (struct memory_spec){.size = KiB(64), .mapped = true});
}

static void routes(struct stage *s)
{
    static const enum route writes[] = {BY_KERNEL, BY_COPY, BY_TRANSFER, BY_MAP, BY_FILL};
    static const enum route reads[] = {BY_KERNEL, BY_COPY, BY_TRANSFER, BY_MAP};
    struct memory *frame = share_buffer(s, KiB(16) + 4);

    for (size_t w = 0; w < COUNT_OF(writes); w++) {
        for (size_t r = 0; r < COUNT_OF(reads); r++) {
            s->producer->writes = s->consumer->writes = writes[w];
            s->producer->reads = s->consumer->reads = reads[r];
            trade(s, frame);
            expect_content_from(s->producer, frame, KiB(4) + 12);
        }
    }
}

/* The consumer does all that each flag leaves it, and nothing else (U-22). */
static void access_flags(struct stage *s)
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
        s->consumer->writes = uses[i].writes;
        s->consumer->reads = uses[i].reads;
        share_and_trade(s, (struct memory_spec){
                               .size = KiB(16), .kernels = uses[i].kernels, .host = uses[i].host});
    }
}

/* The whole is what is acquired, and one side always uses it, so a wrong origin shows. */
static void sub_buffer(struct stage *s)
{
    struct memory *whole = share_memory(s, (struct memory_spec){.size = KiB(64)});
    struct memory *part = make_part(s->consumer, whole, KiB(12), KiB(20) + 4);

    for (enum route route = BY_KERNEL; route <= BY_MAP; route++) {
        s->consumer->reads = s->consumer->writes = route;
        write_pattern(s->producer, whole);
        move_memory(s->producer, s->consumer, whole);
        expect_content(s->consumer, part);
        write_pattern(s->consumer, part);
        pass_memory(s->consumer, s->producer, whole);
    }
}

/* The list shrinks and changes its order, since each command must go by its own. */
static void several_objects(struct stage *s)
{
    struct memory *frames[STEP_OBJECTS], *reversed[STEP_OBJECTS];
    for (size_t i = 0; i < STEP_OBJECTS; i++)
        frames[i] = reversed[STEP_OBJECTS - 1 - i] = share_buffer(s, KiB(4) * (1 + i / 2));

    pass_all(s->producer, s->consumer, frames, STEP_OBJECTS);
    pass_all(s->consumer, s->producer, reversed, STEP_OBJECTS);
    pass_all(s->producer, s->consumer, reversed, 3);
    pass_all(s->consumer, s->producer, reversed, 2);
}

static void device_list(struct stage *s)
{
    share_and_trade(s, (struct memory_spec){.size = KiB(64), .device_list = true});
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
