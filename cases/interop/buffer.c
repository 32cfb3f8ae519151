/* Buffers, ordered on the host, so that none of these needs a semaphore. */
#include "orchestrator/stage/script.h"

static void one_way(struct stage *s)
{
    struct memory *frame = share_buffer(s, KiB(64));

    write_pattern(s->producer, frame);
    pass_memory(s->producer, s->consumer, frame);
}

static void round_trip(struct stage *s)
{
    struct memory *frame = share_buffer(s, KiB(64));

    write_pattern(s->producer, frame);
    for (int round = 0; round < 3; round++) {
        pass_memory(s->producer, s->consumer, frame);
        transform(s->consumer, frame);
        pass_memory(s->consumer, s->producer, frame);
        transform(s->producer, frame);
    }
}

static void odd_sizes(struct stage *s)
{
    static const uint64_t sizes[] = {4, 7, 4092, 4097, 65540};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct memory *frame = share_memory(s, (struct memory_spec){.size = sizes[i]});
        write_pattern(s->producer, frame);
        pass_memory(s->producer, s->consumer, frame);
        write_pattern(s->consumer, frame);
        pass_memory(s->consumer, s->producer, frame);
    }
}

static const struct scenario scenarios[] = {
    {
        .name = "one_way",
        .why = "What the producer wrote after the import is what the consumer reads.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08",
        .run = one_way,
        .object = OBJECT_BUFFER,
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
    },
};
REGISTER_SCENARIOS(scenarios);
