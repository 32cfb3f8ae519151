#include "orchestrator/bench/measure.h"

#include <bsd/string.h>

#include "orchestrator/results/verdict.h"
#include "orchestrator/run/case.h"
#include "shared/exit_status.h"

static const struct figure costs[] = {
    {"export_us", "export (us)"}, {"import_us", "import (us)"}, {0}};
static const struct figure rate_1080p[] = {{"frames_per_second", "1080p (frames/s)"}, {0}};
static const struct figure rate_4k[] = {{"frames_per_second", "4K (frames/s)"}, {0}};
static const struct figure latencies[] = {
    {"median_us", "round trip, median (us)"}, {"p99_us", "round trip, 99% (us)"}, {0}};

static const struct gauge memory_cost = {"cost", time_memory_sharing, FRAME_1080P, costs};
static const struct gauge semaphore_cost = {"cost", time_semaphore_sharing, 0, costs};
static const struct gauge ring_1080p = {"1080p", time_ring, FRAME_1080P, rate_1080p};
static const struct gauge ring_4k = {"4k", time_ring, FRAME_4K, rate_4k};
static const struct gauge copy_1080p = {"1080p", time_copying, FRAME_1080P, rate_1080p};
static const struct gauge copy_4k = {"4k", time_copying, FRAME_4K, rate_4k};
const struct gauge round_trip_gauge = {"round_trip", time_round_trips, 0, latencies};

static const struct gauge *const on_memory[] = {&memory_cost, &ring_1080p, &ring_4k, NULL};
static const struct gauge *const on_semaphores[] = {&semaphore_cost, &round_trip_gauge, &ring_1080p,
                                                    &ring_4k, NULL};
static const struct gauge *const on_copies[] = {&copy_1080p, &copy_4k, NULL};

const struct way ways[WAY_COUNT] = {
    {"buffer.opaque_fd", "Buffers by opaque_fd, ordered on the host", OBJECT_BUFFER,
     HANDLE_OPAQUE_FD, .gauges = on_memory},
    {"buffer.dma_buf", "Buffers by dma_buf, ordered on the host", OBJECT_BUFFER, HANDLE_DMA_BUF,
     .gauges = on_memory},
    {"semaphore.opaque_fd", "Semaphores by opaque_fd, ordering shared buffers", OBJECT_SEMAPHORE,
     HANDLE_OPAQUE_FD, .gauges = on_semaphores},
    {"semaphore.sync_fd", "Semaphores by sync_fd, ordering shared buffers", OBJECT_SEMAPHORE,
     HANDLE_SYNC_FD, .gauges = on_semaphores},
    {"copy", "Copying through a socket, with nothing shared", .copies = true, .gauges = on_copies},
};

void measure(struct measurement *measurement, double seconds, uint64_t seed)
{
    const struct gauge *gauge = measurement->gauge;
    const struct test_case test = {
        .name = gauge->name,
        .rules = "",
        .scenario = &(struct scenario){.run = gauge->script,
                                       .object = measurement->way->object,
                                       .live = true},
        .producer = measurement->producer,
        .consumer = measurement->consumer,
        .handle = measurement->way->handle,
        .argument = &(struct brief){seconds, gauge->frame_size, &measurement->findings},
    };
    /* No two measurements use the same data, which a warm worker might still hold. */
    static uint32_t taken;
    json_t *record = run_case(&test, seed, taken++);

    struct result result;
    const char *bad_field = result_parse(record, &result);
    if (bad_field)
        give_up("a measurement has a bad %s", bad_field);
    measurement->outcome = (struct outcome){result.status, result.suite_error};
    strlcpy(measurement->outcome.reason, result.reason, sizeof measurement->outcome.reason);
    json_decref(record);
}
