/* What steps add to a semaphore round trip, Vulkan to OpenCL and back by opaque_fd. */
#include <string.h>

#include "benchmarks/direct.h"
#include "orchestrator/bench/measure.h"
#include "orchestrator/bench/samples.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/ends/description.h"
#include "orchestrator/ends/device.h"
#include "orchestrator/ends/machine.h"
#include "orchestrator/ends/pool.h"
#include "shared/exit_status.h"
#include "worker/worker.h"

enum {
    TURNS = 5
};
static const double turn_seconds = 0.3;
static const double greatest_ratio = 1.25;

static struct findings time_by_steps(uint64_t seed)
{
    struct measurement trips = {
        &(struct way){.object = OBJECT_SEMAPHORE, .handle = HANDLE_OPAQUE_FD}, &round_trip_gauge,
        API_VULKAN, API_OPENCL};
    measure(&trips, turn_seconds, seed);
    /* Both kinds of turn have two new processes, and the device to themselves. */
    pool_stop();
    if (trips.outcome.status != STATUS_PASS)
        give_up("%s", trips.outcome.reason);
    return trips.findings;
}

static struct findings time_directly(void)
{
    const int indexes[] = {device_index(end_of(SIDE_CONSUMER, API_OPENCL)->device),
                           device_index(end_of(SIDE_PRODUCER, API_VULKAN)->device)};
    return time_direct_round_trips(indexes, turn_seconds);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "worker") == 0)
        return worker_main(argc - 1, argv + 1);
    const struct syntax syntax = {NULL,
                                  "Times a round trip by steps and by direct calls, in turns."};
    struct options options =
        parse_options(argc, argv, OPTIONS_DEVICES | OPTIONS_REFERENCE, &syntax);
    struct machine machine;
    machine_open(&machine, &options.machine);
    machine_describe(&machine, stdout);

    static struct samples ratios;
    printf("\n%12s%12s%8s\n", "steps (us)", "direct (us)", "ratio");
    for (int turn = 0; turn < TURNS; turn++) {
        fflush(stdout);
        double steps = time_by_steps(options.seed).figures[0];
        double direct = time_directly().figures[0];
        add_sample(&ratios, steps / direct);
        printf("%12.1f%12.1f%8.2f\n", steps, direct, steps / direct);
    }

    double ratio = percentile(&ratios, 50);
    printf("median ratio %.2f%s, target at most %.2f: %s\n", ratio,
           machine.emulated ? " (emulated)" : "", greatest_ratio,
           ratio <= greatest_ratio ? "met" : "MISSED");
    machine_close(&machine);
    return ratio <= greatest_ratio ? EXIT_AS_EXPECTED : EXIT_UNEXPECTED;
}
