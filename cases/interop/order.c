/* A wait holds the consumer back until a slow producer has signalled. */
#include <math.h>

#include "cases/interop/moves.h"

static void order_frame(struct actor *producer, struct actor *consumer, struct link *ready)
{
    struct memory *frame = share_buffer(producer->stage, KiB(64));

    write_pattern(producer, frame);
    start_race(producer, consumer);
    write_pattern(producer, frame);
    hand_over(producer, frame, ready);
    take_over(consumer, frame, ready);
    expect_ordered(consumer, frame);
}

static void wait_orders_read(struct stage *s)
{
    order_frame(s->producer, s->consumer, share_semaphore(s));
}

static void wait_holds_back(struct stage *s)
{
    expect_link_orders(s->producer, s->consumer, share_semaphore(s));
}

static void copies_are_ordered(struct stage *s)
{
    s->producer->writes = BY_COPY;
    s->consumer->reads = BY_COPY;
    wait_orders_read(s);
}

static void wait_orders_host_access(struct stage *s)
{
    s->consumer->reads = *(const enum route *)s->argument;
    wait_orders_read(s);
}

/* A write that came early would be transformed by the producer afterwards. */
static void wait_orders_write(struct stage *s)
{
    struct link *done = share_semaphore(s);
    struct memory *frame = share_buffer(s, KiB(64));
    s->consumer->writes = *(const enum route *)s->argument;

    write_pattern(s->producer, frame);
    start_race(s->producer, s->consumer);
    transform(s->producer, frame);
    hand_over(s->producer, frame, done);
    take_over(s->consumer, frame, done);
    write_pattern(s->consumer, frame);
    expect_ordered(s->consumer, frame);
    expect_content(s->consumer, frame);
}

static void out_of_order(struct stage *s)
{
    s->producer = on_queue(s->producer, QUEUE_OUT_OF_ORDER);
    s->consumer = on_queue(s->consumer, QUEUE_OUT_OF_ORDER);
    wait_orders_read(s);
}

static void across_queues(struct stage *s)
{
    struct actor *signaller = on_queue(s->producer, QUEUE_SECOND);
    struct actor *waiter = on_queue(s->consumer, QUEUE_SECOND);
    struct link *ready = share_semaphore(s);
    struct memory *frame = share_buffer(s, KiB(64));

    start_race(s->producer, s->consumer);
    write_pattern(s->producer, frame);
    release(s->producer, frame);
    follow(signaller, s->producer);
    signal_link(signaller, ready);
    wait_link(waiter, ready);
    follow(s->consumer, waiter);
    acquire(s->consumer, frame);
    expect_ordered(s->consumer, frame);
}

struct event_timing {
    double held; /* waiting for the signal's event; 0 if the signal call outlasted the stall */
    double lead; /* by which the stall outlasted that event */
};

static struct event_timing time_signal_event(struct stage *s, struct link *ready, double length)
{
    slow_down(s->producer, length);
    uint64_t nanoseconds = answered_nanoseconds(ask(
        s->producer, (struct step){OP_AWAITED_SIGNAL, .count = 1, .objects = {ready->near->id}}));
    double completed = now();
    double lead = await_stall(s->producer) ? now() - completed : 0;
    finish(s->producer);
    wait_link(s->consumer, ready);
    finish(s->consumer);
    return (struct event_timing){(double)nanoseconds / 1e9, lead};
}

/*
 * As in a race, a fixed lead may be only a late status, and one that grows is a fault. Only
 * measured times count: a stall that was calibrated on a busy device is shorter than asked.
 */
static void signal_event_follows_work(struct stage *s)
{
    const double noticeable = 2e-3;
    struct link *ready = share_semaphore(s);
    double least_lead = INFINITY;
    unsigned clean = 0;

    for (unsigned doublings = 0; doublings < 8 && clean < 2; doublings++) {
        struct event_timing event = time_signal_event(s, ready, 8e-3 * (1U << doublings));
        if (event.lead < noticeable || event.lead < event.held / 3)
            clean += event.held >= noticeable;
        else if (event.lead > 3 * least_lead)
            fail_case("the signal's event completed %.1f ms ahead of the work before it, a lead "
                      "that grew from %.1f ms with the stall",
                      event.lead * 1e3, least_lead * 1e3);
        else
            least_lead = fmin(least_lead, event.lead);
    }
    if (clean < 2)
        inconclusive("the signal's event was not seen to wait for the stall; the signal call may "
                     "block until that is over (CL-SEM-11)");
}

static void device_list(struct stage *s)
{
    struct sync_spec spec = sync_spec_of(s);
    spec.device_list = true;
    expect_link_orders(s->producer, s->consumer, share_link_as(s->producer, s->consumer, spec));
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
