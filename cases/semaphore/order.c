/* What a signal waits for, and what a wait holds back. */
#include "cases/semaphore/race.h"

enum {
    BYTES = 1024,
    LIST_LENGTH = 3,
    PAIRS = 300,
};

static const struct fixture *unordered_queue(const struct fixture *f)
{
    return another_queue(f, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static void enqueue_barrier(const struct fixture *f, cl_event after)
{
    CL_OK(clEnqueueBarrierWithWaitList(f->queue, AFTER(after), NULL));
}

/* The argument gives the race's settings. */
static void across_queues(struct fixture *f)
{
    cl_semaphore_khr semaphore = plain_semaphore(f);
    struct race race = *(const struct race *)f->argument;
    race.writer = f;
    race.consumer = another_queue(f, 0);
    while (next_lap(&race)) {
        enqueue_signal(f, ONE(semaphore));
        race_wait(&race, ONE(semaphore));
    }
}

static void first_use(struct fixture *f)
{
    for (struct race race = {f, another_queue(f, 0)}; next_lap(&race);) {
        cl_semaphore_khr semaphore = plain_semaphore(f);
        enqueue_signal(f, ONE(semaphore));
        race_wait(&race, ONE(semaphore));
    }
}

static void first_use_then_release(struct fixture *f)
{
    for (struct race race = {f, another_queue(f, 0), .laps = MANY_LAPS}; next_lap(&race);) {
        cl_semaphore_khr semaphore = plain_semaphore(f);
        enqueue_signal(f, ONE(semaphore));
        race_wait(&race, ONE(semaphore));
        release_now(semaphore);
        discount_unless_held(&race);
    }
}

/* A wait list in which only the write is pending, at a place that moves with the lap. */
static struct operands with_wait_list(const struct race *race, const cl_semaphore_khr *semaphore)
{
    cl_event *events = case_alloc(LIST_LENGTH * sizeof *events);
    for (unsigned i = 0; i < LIST_LENGTH; i++) {
        events[i] =
            i == race->lap % LIST_LENGTH ? race->written : enqueue_marker(race->consumer, NULL);
    }
    CL_OK(clFlush(race->consumer->queue));
    return (struct operands){1, semaphore, NULL, LIST_LENGTH, events};
}

static void signal_wait_list(struct fixture *f)
{
    const struct fixture *signaler = another_queue(f, 0);
    cl_semaphore_khr semaphore = plain_semaphore(f);
    struct race race = {f, another_queue(f, 0), .about_wait_list = true, .laps = MANY_LAPS};
    while (next_lap(&race)) {
        enqueue_signal(signaler, with_wait_list(&race, &semaphore));
        race_wait(&race, ONE(semaphore));
    }
}

static void wait_wait_list(struct fixture *f)
{
    const struct fixture *signaler = another_queue(f, 0);
    cl_semaphore_khr semaphore = plain_semaphore(f);
    struct race race = {f, another_queue(f, 0), .about_wait_list = true, .laps = MANY_LAPS};
    while (next_lap(&race)) {
        cl_event signaled = enqueue_signal(signaler, ONE(semaphore));
        if (race.lap % 2)
            await(signaled);
        race_wait(&race, with_wait_list(&race, &semaphore));
    }
}

/* A wait list must add to the order of the queue and to the semaphore, not stand in for them. */
static void completed_wait_lists(struct fixture *f)
{
    cl_semaphore_khr semaphore = plain_semaphore(f);
    cl_event past = enqueue_marker(f, NULL);
    for (struct race race = {f, another_queue(f, 0)}; next_lap(&race);) {
        enqueue_signal(f, ONE_AFTER(semaphore, past));
        race_wait(&race, ONE_AFTER(semaphore, past));
    }
}

static struct operands several(const struct fixture *f, cl_uint count)
{
    cl_semaphore_khr *semaphores = case_alloc(count * sizeof *semaphores);
    for (cl_uint i = 0; i < count; i++)
        semaphores[i] = plain_semaphore(f);
    return (struct operands){count, semaphores};
}

static void wait_for_several(struct fixture *f)
{
    const struct fixture *prompt = another_queue(f, 0);
    struct operands all = several(f, 9);
    for (struct race race = {f, another_queue(f, 0), .laps = 4 * all.count}; next_lap(&race);) {
        for (cl_uint i = 0; i < all.count; i++)
            enqueue_signal(i == race.lap % all.count ? f : prompt, ONE(all.semaphores[i]));
        race_wait(&race, all);
    }
}

static void signal_several(struct fixture *f)
{
    const struct fixture *bystander = another_queue(f, 0);
    struct operands all = several(f, 9);
    for (struct race race = {f, another_queue(f, 0), .laps = 2 * all.count}; next_lap(&race);) {
        enqueue_signal(f, all);
        race_wait(&race, ONE(all.semaphores[race.lap % all.count]));
        for (cl_uint i = 1; i < all.count; i++)
            enqueue_wait(bystander, ONE(all.semaphores[(race.lap + i) % all.count]));
        discount_unless_held(&race);
    }
}

static const cl_semaphore_payload_khr payloads[] = {0, 1, 2, UINT32_MAX + 1ULL, UINT64_MAX};

/* Needs no pending signal, so a driver that blocks can pass it. A counter would hang here. */
static void payloads_accepted(struct fixture *f)
{
    for (size_t signaled = 0; signaled < COUNT_OF(payloads); signaled++)
        for (size_t awaited = 0; awaited < COUNT_OF(payloads); awaited++) {
            cl_semaphore_khr semaphore = plain_semaphore(f);
            enqueue_signal(f, (struct operands){1, &semaphore, &payloads[signaled]});
            await(enqueue_wait(f, (struct operands){1, &semaphore, &payloads[awaited]}));
        }
}

static void payloads_ignored(struct fixture *f)
{
    const size_t count = COUNT_OF(payloads);
    cl_semaphore_khr semaphore = plain_semaphore(f);
    for (struct race race = {f, another_queue(f, 0), .laps = count * count}; next_lap(&race);) {
        enqueue_signal(f, (struct operands){1, &semaphore, &payloads[race.lap % count]});
        race_wait(&race, (struct operands){1, &semaphore, &payloads[race.lap / count]});
    }
}

static void relay(struct fixture *f)
{
    const struct fixture *middle = another_queue(f, 0);
    cl_semaphore_khr first = plain_semaphore(f), second = plain_semaphore(f);
    for (struct race race = {f, another_queue(f, 0)}; next_lap(&race);) {
        enqueue_signal(f, ONE(first));
        enqueue_wait(middle, ONE(first));
        enqueue_signal(middle, ONE(second));
        race_wait(&race, ONE(second));
    }
}

static void unordered_with_events(struct fixture *f)
{
    const struct fixture *signaler = unordered_queue(f);
    cl_semaphore_khr semaphore = plain_semaphore(f);
    for (struct race race = {f, unordered_queue(f), .follow_by_event = true}; next_lap(&race);) {
        enqueue_signal(signaler, ONE_AFTER(semaphore, race.written));
        race_wait(&race, ONE(semaphore));
    }
}

static void unordered_with_barriers(struct fixture *f)
{
    const struct fixture *signaler = unordered_queue(f);
    cl_semaphore_khr semaphore = plain_semaphore(f);
    for (struct race race = {f, unordered_queue(f)}; next_lap(&race);) {
        enqueue_barrier(signaler, race.written);
        enqueue_signal(signaler, ONE(semaphore));
        race_wait(&race, ONE(semaphore));
        enqueue_barrier(race.consumer, NULL);
    }
}

/*
 * The host never waits, so each signal is enqueued while earlier waits are still pending. A driver
 * that blocks keeps the turns with no wait at all, so a race follows.
 */
static void take_turns(const struct fixture *first, const struct fixture *second)
{
    const struct fixture *queues[] = {first, second};
    cl_semaphore_khr turns[] = {plain_semaphore(first), plain_semaphore(first)};
    struct buffer *words = patterned_buffer(first, BYTES);
    cl_event last = stall(first, 0.02);
    for (int pair = 0; pair < PAIRS; pair++) {
        last = enqueue_transform(queues[pair % 2], words, last);
        enqueue_signal(queues[pair % 2], ONE_AFTER(turns[pair % 2], last));
        last = enqueue_wait(queues[1 - pair % 2], ONE(turns[pair % 2]));
    }
    await(last);
    expect_buffer(first, words, "the buffer that was transformed between semaphore pairs");
    for (struct race race = {first, second}; next_lap(&race);) {
        enqueue_signal(first, ONE(turns[race.lap % 2]));
        race_wait(&race, ONE(turns[race.lap % 2]));
    }
}

static void pairs_on_two_queues(struct fixture *f)
{
    take_turns(f, another_queue(f, 0));
}

static void pairs_on_one_queue(struct fixture *f)
{
    cl_semaphore_khr semaphore = plain_semaphore(f);
    struct buffer *words = patterned_buffer(f, BYTES);
    for (int pair = 0; pair < PAIRS; pair++) {
        enqueue_transform(f, words, NULL);
        /* With no events and no flush, unlike every other case. */
        for (enum operation operation = SIGNAL; operation <= WAIT; operation++)
            opencl_check(try_operation(f, operation, ONE(semaphore), NULL), CL_SUCCESS,
                         operation_calls[operation]);
    }
    expect_buffer(f, words, "the buffer that was transformed between semaphore pairs");
}

static void pairs_on_one_unordered_queue(struct fixture *f)
{
    const struct fixture *unordered = unordered_queue(f);
    cl_semaphore_khr semaphore = plain_semaphore(f);
    struct race race = {unordered, unordered, .follow_by_event = true, .gated = true};
    while (next_lap(&race)) {
        enqueue_signal(unordered, ONE_AFTER(semaphore, race.written));
        race_wait(&race, ONE(semaphore));
    }
}

static void on_listed_device(struct fixture *f)
{
    struct device_pair pair = two_devices(f);
    const struct fixture *devices[] = {pair.first, pair.second};
    for (size_t i = 0; i < COUNT_OF(devices); i++) {
        cl_semaphore_khr semaphore =
            make_semaphore(devices[i], PROPERTIES(BINARY, ON_DEVICE(devices[i])));
        struct race race = {devices[i], another_queue(devices[i], 0), .gated = true};
        while (next_lap(&race)) {
            enqueue_signal(devices[i], ONE(semaphore));
            race_wait(&race, ONE(semaphore));
        }
    }
}

#define NEEDS "semaphore compiler"
#define ORDER_RULES "CL-SEM-05 CL-SEM-07 CL-SEM-08 CL-SEM-09 CL-SEM-10"
#define ACROSS_QUEUES(name, why, ...)                                                              \
    {                                                                                              \
        "semaphore." name, why, ORDER_RULES, NEEDS, across_queues,                                 \
            .argument = &(const struct race){__VA_ARGS__},                                         \
    }
#define WAIT_ORDERS(command, which)                                                                \
    ACROSS_QUEUES("wait_orders." command,                                                          \
                  "A " command " after a wait stays behind a stalled signal on another queue.",    \
                  .follower = (which))

static const struct single_process_case cases[] = {
    WAIT_ORDERS("kernel", FOLLOW_WITH_KERNEL),
    WAIT_ORDERS("copy", FOLLOW_WITH_COPY),
    WAIT_ORDERS("read", FOLLOW_WITH_READ),
    WAIT_ORDERS("map", FOLLOW_WITH_MAP),
    WAIT_ORDERS("write", FOLLOW_WITH_WRITE),
    WAIT_ORDERS("fill", FOLLOW_WITH_FILL),
    ACROSS_QUEUES("reuse.behind_kernels", "One semaphore orders hundreds of stalled rounds.",
                  .laps = MANY_LAPS),
    ACROSS_QUEUES("reuse.behind_user_event",
                  "A wait stays pending for as long as a user event holds its signal.",
                  .follower = FOLLOW_WITH_READ, .gated = true, .laps = MANY_LAPS),
    {"semaphore.first_use", "A new semaphore holds its first wait back.", "CL-SEM-03 CL-SEM-08",
     NEEDS, first_use},
    {"semaphore.first_use_then_release",
     "A new semaphore holds its first wait back, even when released with both commands pending.",
     "CL-SEM-03 CL-SEM-18 CL-SEM-08", NEEDS, first_use_then_release},
    {"semaphore.wait_list.of_signal", "A signal waits for each event of its list.", "CL-SEM-05",
     NEEDS, signal_wait_list},
    {"semaphore.wait_list.of_wait",
     "A wait on a signaled semaphore waits for each event of its list.", "CL-SEM-07 CL-SEM-08",
     NEEDS, wait_wait_list},
    {"semaphore.wait_list.completed",
     "A completed wait list does not let a signal or wait through.", "CL-SEM-05 CL-SEM-07", NEEDS,
     completed_wait_lists},
    {"semaphore.several.wait", "A wait on nine semaphores is held by any one of them.",
     "CL-SEM-07 CL-SEM-10", NEEDS, wait_for_several},
    {"semaphore.several.signal", "A signal of nine semaphores reaches each, and none early.",
     "CL-SEM-05 CL-SEM-06", NEEDS, signal_several},
    {"semaphore.payloads_accepted", "A signal with any payload value ends a wait with any other.",
     "CL-SEM-12", "semaphore", payloads_accepted},
    {"semaphore.payloads_ignored", "No payload value changes what a binary semaphore does.",
     "CL-SEM-12", NEEDS, payloads_ignored},
    {"semaphore.relay", "A signal straight after a wait stays behind it.",
     "CL-SEM-05 CL-SEM-08 CL-SEM-09", NEEDS, relay},
    {"semaphore.out_of_order.events", "Events tie a signal and a wait into out-of-order queues.",
     ORDER_RULES, NEEDS " out_of_order", unordered_with_events},
    {"semaphore.out_of_order.barriers",
     "Barriers tie a signal and a wait into out-of-order queues.", ORDER_RULES,
     NEEDS " out_of_order", unordered_with_barriers},
    {"semaphore.out_of_order.one_queue",
     "A semaphore is the only link between two kernels of a queue.", "CL-SEM-05 CL-SEM-08",
     NEEDS " out_of_order", pairs_on_one_unordered_queue},
    {"semaphore.pairs.one_queue", "Hundreds of signal and wait pairs pass through one queue.",
     "CL-SEM-06 CL-SEM-11", NEEDS, pairs_on_one_queue},
    {"semaphore.pairs.two_queues", "Two queues take hundreds of turns, all enqueued ahead.",
     "CL-SEM-09 CL-SEM-10 CL-SEM-11", NEEDS, pairs_on_two_queues},
    {"semaphore.two_devices.on_listed_device", "A semaphore works on whichever device it lists.",
     "CL-SEM-04 CL-SEM-09", NEEDS " two_devices", on_listed_device},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
