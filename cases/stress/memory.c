/* Buffers past 32-bit sizes, and in their hundreds. */
#include "orchestrator/script/verbs/verbs.h"

enum {
    LIVE_BUFFERS = 400
};

static void above_4_gib(struct builder *b)
{
    trade(b, share_buffer(b, GiB(4) + MiB(1) + 4));
}

/* All are written before any is read, so two that share storage cannot both be right. */
static void many_alive(struct builder *b)
{
    struct memory *frames[LIVE_BUFFERS];
    for (size_t i = 0; i < LIVE_BUFFERS; i++) {
        frames[i] = share_buffer(b, KiB(4) + 4 * i);
        write_pattern(b->producer, frames[i]);
    }
    for (size_t i = 0; i < LIVE_BUFFERS; i++) {
        pass_memory(b->producer, b->consumer, frames[i]);
        transform(b->consumer, frames[i]);
    }
    for (size_t i = 0; i < LIVE_BUFFERS; i += 2)
        discard_memory(b, frames[i]);
    for (size_t i = 1; i < LIVE_BUFFERS; i += 2)
        pass_memory(b->consumer, b->producer, frames[i]);
}

static const struct scenario scenarios[] = {
    {
        .name = "above_4_gib",
        .why = "No size or offset is cut to 32 bits.",
        .rules = "CL-XMEM-03 CL-XMEM-04 VK-XMEM-08",
        .run = above_4_gib,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
        .stress = true,
    },
    {
        .name = "many_alive",
        .why = "Four hundred shared buffers at once each keep their own storage.",
        .rules = "CL-XMEM-03 CL-XMEM-04 CL-XMEM-06 VK-XMEM-08 VK-XMEM-05",
        .run = many_alive,
        .object = OBJECT_BUFFER,
        .stress = true,
    },
};
REGISTER_SCENARIOS(scenarios);
