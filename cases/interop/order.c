/* A wait holds the consumer back until a slow producer has signalled. */
#include "cases/interop/moves.h"

static void order_frame(struct process *producer, struct process *consumer, struct link *ready)
{
    struct memory *frame = share_buffer(producer->builder, KiB(64));

    write_pattern(producer, frame);
    start_race(producer, consumer);
    write_pattern(producer, frame);
    hand_over(producer, frame, ready);
    take_over(consumer, frame, ready);
    expect_content(consumer, frame);
}

static void wait_orders_read(struct builder *b)
{
    order_frame(b->producer, b->consumer, share_semaphore(b));
}

static void wait_holds_back(struct builder *b)
{
    expect_link_orders(b->producer, b->consumer, share_semaphore(b));
}

static void copies_are_ordered(struct builder *b)
{
    b->producer->writes = BY_COPY;
    b->consumer->reads = BY_COPY;
    wait_orders_read(b);
}

static void wait_orders_host_access(struct builder *b)
{
    b->consumer->reads = *(const enum route *)b->argument;
    wait_orders_read(b);
}

/* A write that came early would be transformed by the producer afterwards. */
static void wait_orders_write(struct builder *b)
{
    struct link *done = share_semaphore(b);
    struct memory *frame = share_buffer(b, KiB(64));
    b->consumer->writes = *(const enum route *)b->argument;

    write_pattern(b->producer, frame);
    start_race(b->producer, b->consumer);
    transform(b->producer, frame);
    hand_over(b->producer, frame, done);
    take_over(b->consumer, frame, done);
    write_pattern(b->consumer, frame);
    expect_content(b->consumer, frame);
    /* The race's read may have come before the producer's transform. */
    expect_content(b->consumer, frame);
}

static void out_of_order(struct builder *b)
{
    b->producer = on_queue(b->producer, QUEUE_OUT_OF_ORDER);
    b->consumer = on_queue(b->consumer, QUEUE_OUT_OF_ORDER);
    wait_orders_read(b);
}

static void across_queues(struct builder *b)
{
    struct process *signaller = on_queue(b->producer, QUEUE_SECOND);
    struct process *waiter = on_queue(b->consumer, QUEUE_SECOND);
    struct link *ready = share_semaphore(b);
    struct memory *frame = share_buffer(b, KiB(64));

    start_race(b->producer, b->consumer);
    write_pattern(b->producer, frame);
    release(b->producer, frame);
    follow(signaller, b->producer);
    signal_link(signaller, ready);
    wait_link(waiter, ready);
    follow(b->consumer, waiter);
    acquire(b->consumer, frame);
    expect_content(b->consumer, frame);
}

static void signal_event_follows_work(struct builder *b)
{
    struct link *ready = share_semaphore(b);

    race_signal_event(ready->near);
    finish(b->producer);
    wait_link(b->consumer, ready);
    finish(b->consumer);
}

static void device_list(struct builder *b)
{
    struct sync_spec spec = sync_spec_of(b);
    spec.device_list = true;
    expect_link_orders(b->producer, b->consumer, share_link_as(b->producer, b->consumer, spec));
}

static const struct variant host_reads[] = {
    {"read", &(enum route){BY_TRANSFER}}, {"map", &(enum route){BY_MAP}}, {NULL}};
static const struct variant writes[] = {
    {"kernel", &(enum route){BY_KERNEL}}, {"transfer", &(enum route){BY_TRANSFER}}, {NULL}};

enum {
    WITH_OPENCL = CL_TO_CL | CL_TO_VK | VK_TO_CL
};

static const struct scenario scenarios[] = {
    {
        .name = "wait_orders_read",
        .why = "The consumer does not read before a slow producer has finished writing.",
        .rules = "CL-SEM-08 CL-SEM-05 CL-XSEM-05 VK-XSEM-10 VK-XSEM-04",
        .run = wait_orders_read,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .arrangements = EVERY_EXPORTER | BIT(CROSS_CONTEXT),
    },
    {
        .name = "wait_orders_read",
        .why = "A sync_fd exported while its signal is pending holds the consumer's read back.",
        .rules = "CL-XSEM-17 CL-SEM-08 CL-SEM-05 CL-XSEM-16 VK-XSEM-10 VK-XSEM-05",
        .run = wait_orders_read,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_SYNC_FD),
        .arrangements = BIT(PRODUCER_EXPORTS) | BIT(CROSS_CONTEXT),
    },
    {
        .name = "wait_orders_read",
        .why = "A wait for a shared timeline's value makes the producer's writes visible.",
        .rules = "VK-XSEM-10 VK-XSEM-12",
        .run = wait_orders_read,
        .object = OBJECT_TIMELINE,
        .arrangements = EVERY_EXPORTER,
    },
    {
        .name = "wait_orders_read",
        .why = "A shared fence, waited for by Vulkan or as a sync_fd by OpenCL, orders a read.",
        .rules = "CL-XSEM-16 CL-XSEM-17 VK-XMEM-08 VK-XFENCE-02",
        .run = wait_orders_read,
        .object = OBJECT_FENCE,
        .arrangements = EVERY_EXPORTER,
    },
    {
        .name = "wait_holds_back",
        .why = "A wait orders work even where no memory can be shared.",
        .rules = "CL-SEM-08 CL-SEM-05 VK-XSEM-10",
        .run = wait_holds_back,
        .object = OBJECT_SEMAPHORE,
        .arrangements = BIT(ANY_EXPORTER) | BIT(CROSS_CONTEXT),
    },
    {
        .name = "wait_holds_back",
        .why = "A timeline orders work even where no memory can be shared.",
        .rules = "VK-XSEM-10 VK-XSEM-12",
        .run = wait_holds_back,
        .object = OBJECT_TIMELINE,
    },
    {
        .name = "wait_holds_back",
        .why = "A shared fence is not signalled before the work it follows.",
        .rules = "CL-XSEM-16 CL-XSEM-17 VK-XFENCE-02",
        .run = wait_holds_back,
        .object = OBJECT_FENCE,
    },
    {
        .name = "wait_orders_copy",
        .why =
            "The signal follows a copy and the wait precedes one, though another engine runs them.",
        .rules = "CL-SEM-08 CL-SEM-05 VK-XSEM-10",
        .run = copies_are_ordered,
        .object = OBJECT_SEMAPHORE,
    },
    {
        .name = "wait_orders_host_access",
        .why = "A read or a map after the wait does not take a short cut past it.",
        .rules = "CL-SEM-08 CL-XMEM-16 VK-XSEM-10",
        .run = wait_orders_host_access,
        .object = OBJECT_SEMAPHORE,
        .pairs = CL_TO_CL | VK_TO_CL,
        .variants = host_reads,
    },
    {
        .name = "wait_orders_write",
        .why = "The consumer does not overwrite memory that a slow producer has yet to use.",
        .rules = "CL-SEM-08 VK-XSEM-10",
        .run = wait_orders_write,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .variants = writes,
    },
    {
        .name = "out_of_order",
        .why = "On an out-of-order queue, wait lists and the wait's event give the same order.",
        .rules = "CL-SEM-05 CL-SEM-08 CL-XMEM-12",
        .run = out_of_order,
        .object = OBJECT_SEMAPHORE,
        .pairs = WITH_OPENCL,
    },
    {
        .name = "across_queues",
        .why = "The signal and the wait sit in other queues than the work, tied to it by events.",
        .rules = "CL-SEM-05 CL-SEM-09 CL-XMEM-12",
        .run = across_queues,
        .object = OBJECT_SEMAPHORE,
        .pairs = WITH_OPENCL,
    },
    {
        .name = "signal_event_follows_work",
        .why = "The event of a shared semaphore's signal does not complete before earlier work.",
        .rules = "CL-SEM-06 CL-SEM-05",
        .run = signal_event_follows_work,
        .object = OBJECT_SEMAPHORE,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = CL_TO_VK,
    },
    {
        .name = "device_list",
        .why = "A semaphore is shared when its device is named, with the token of the driver's "
               "revision.",
        .rules = "CL-SEM-04 CL-XSEM-05",
        .run = device_list,
        .object = OBJECT_SEMAPHORE,
        .pairs = CL_TO_CL,
    },
};
REGISTER_SCENARIOS(scenarios);
