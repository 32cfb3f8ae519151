/* Vulkan timeline semaphores: one counter, whoever looks at it. */
#include "cases/interop/moves.h"

static void expect_counter(const struct link *timeline, uint64_t value)
{
    CHECK_EQ(query_sync(timeline->near), value);
    CHECK_EQ(query_sync(timeline->far), value);
}

/*
 * Climbs past 32 bits in strides that every device allows (U-19). The host signal comes first:
 * validation layer 1.3.239 wrongly rejects one that follows a query of a shared timeline.
 */
static void climb(const struct link *timeline)
{
    const uint64_t stride = (1U << 30) + 1;
    struct sync *sides[] = {timeline->far, timeline->near};
    uint64_t value = stride;

    host_signal(timeline->near, value);
    expect_counter(timeline, value);
    for (size_t turn = 0; turn < 4; turn++) {
        struct sync *side = sides[turn % 2];
        signal_sync(side->owner, side, value += stride);
        finish(side->owner);
        expect_counter(timeline, value);
    }
}

static void one_counter(struct stage *s)
{
    expect_counter(share_semaphore(s), 0);
    climb(share_semaphore(s));
    climb(reversed(share_semaphore(s)));
}

static void wait_before_signal(struct stage *s)
{
    struct link *timeline = share_semaphore(s);

    host_signal(timeline->near, 4);
    start_race(s->producer, s->consumer);
    wait_sync(s->consumer, timeline->far, 5);
    signal_sync(s->producer, timeline->near, 9);
    expect_held_back(s->consumer);

    wait_sync(s->consumer, timeline->far, 9);
    wait_sync(s->consumer, timeline->far, 1);
    finish(s->consumer);
    expect_counter(timeline, 9);
}

static void host_signal_releases_queue(struct stage *s)
{
    struct link *gate = share_semaphore(s);
    struct link *done = share_link(s->consumer, s->producer);

    wait_sync(s->consumer, gate->far, 2);
    signal_sync(s->consumer, done->near, 1);
    host_signal(gate->near, 1);
    bool passed_early = host_wait(done->far, 1, 10e-3);
    host_signal(gate->near, 2);
    if (passed_early)
        fail_case("the consumer's wait for value 2 ended at value 1");
    CHECK(host_wait(done->far, 1, FOREVER));
}

static void host_waits(struct stage *s)
{
    struct link *timeline = share_semaphore(s);

    host_signal(timeline->near, 1);
    CHECK(host_wait(timeline->far, 1, 0));
    CHECK(!host_wait(timeline->far, 2, 0));
    CHECK(!host_wait(timeline->far, 2, 2e-3));

    start_race(s->producer, s->consumer);
    signal_sync(s->producer, timeline->near, 3);
    CHECK(host_wait(timeline->far, 2, FOREVER));
    expect_held_back(s->consumer);
}

/* A sync_fd is a copy of one binary state, so no driver may offer it for a timeline. */
static void no_sync_fd(struct stage *s)
{
    require_offer(s->producer->api, OBJECT_TIMELINE, HANDLE_OPAQUE_FD, "export");
    if (offers(API_VULKAN, OBJECT_TIMELINE, HANDLE_SYNC_FD, "export") ||
        offers(API_VULKAN, OBJECT_TIMELINE, HANDLE_SYNC_FD, "import"))
        fail_case("vkGetPhysicalDeviceExternalSemaphoreProperties offers sync_fd for a timeline");
}

static const struct scenario scenarios[] = {
    {
        .name = "one_counter",
        .why = "Host and queue signals on either side show in both sides' 64-bit counter.",
        .rules = "VK-XSEM-12",
        .run = one_counter,
        .object = OBJECT_TIMELINE,
        .arrangements = BIT(PRODUCER_EXPORTS) | BIT(THIRD_EXPORTS),
    },
    {
        .name = "wait_before_signal",
        .why = "A wait submitted first is met by a later, greater value, and consumes nothing.",
        .rules = "VK-XSEM-13",
        .run = wait_before_signal,
        .object = OBJECT_TIMELINE,
    },
    {
        .name = "host_signal_releases_queue",
        .why = "Another process's host signal wakes a waiting queue, but only at its value.",
        .rules = "VK-XSEM-12 VK-XSEM-13",
        .run = host_signal_releases_queue,
        .object = OBJECT_TIMELINE,
    },
    {
        .name = "host_waits",
        .why = "A host wait times out below its value, and wakes when another process reaches it.",
        .rules = "VK-XSEM-14 VK-XSEM-12",
        .run = host_waits,
        .object = OBJECT_TIMELINE,
    },
    {
        .name = "no_sync_fd",
        .why = "The capability query looks at the semaphore type instead of answering for binary.",
        .rules = "VK-XSEM-01 VK-XSEM-05",
        .run = no_sync_fd,
        .object = OBJECT_TIMELINE,
    },
};
REGISTER_SCENARIOS(scenarios);
