/* Semaphores for thousands of rounds, and in their hundreds. */
#include "cases/interop/moves.h"

enum {
    LIVE_SEMAPHORES = 200
};

static void thousands_of_rounds(struct builder *b)
{
    play_ping_pong(b, 150);
}

static void no_leak_with_memory(struct builder *b)
{
    expect_no_leak_with_memory(b, 1100);
}

/* All but one are signalled, so a driver that mixes two up lets the last wait through. */
static void many_alive(struct builder *b)
{
    struct link *links[LIVE_SEMAPHORES];
    for (size_t i = 0; i < LIVE_SEMAPHORES; i++)
        links[i] = share_semaphore(b);

    for (size_t i = 1; i < LIVE_SEMAPHORES; i++)
        signal_link(b->producer, links[i]);
    expect_link_orders(b->producer, b->consumer, links[0]);
    for (size_t i = 1; i < LIVE_SEMAPHORES; i++)
        wait_link(b->consumer, links[i]);
    finish(b->consumer);
}

static const struct scenario scenarios[] = {
    {
        .name = "thousands_of_rounds",
        .why = "Order holds for 3,000 round trips, past any small counter or ring in a driver.",
        .rules = "CL-SEM-10 CL-SEM-08 VK-XSEM-10",
        .run = thousands_of_rounds,
        .object = OBJECT_SEMAPHORE,
        .stress = true,
    },
    {
        .name = "no_leak_with_memory",
        .why = "Sharing memory and a semaphore together, 1,100 times, leaks no descriptor.",
        .rules = "CL-XSEM-10 CL-XMEM-07 VK-XSEM-03 VK-XMEM-05",
        .run = no_leak_with_memory,
        .object = OBJECT_SEMAPHORE,
        .stress = true,
    },
    {
        .name = "many_alive",
        .why = "Two hundred shared semaphores at once each keep their own state.",
        .rules = "CL-XSEM-05 VK-XSEM-04",
        .run = many_alive,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .stress = true,
    },
};
REGISTER_SCENARIOS(scenarios);
