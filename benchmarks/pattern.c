/* Checking a pattern against comparing two equal buffers, from cache-sized to memory-sized. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/bench/samples.h"
#include "shared/catalogue/check.h"
#include "shared/data/pattern.h"

enum {
    TURNS = 11,
    BYTES_PER_TURN = MiB(128),
};
static const double least_ratio = 0.5;

struct buffers {
    struct pattern pattern;
    void *data, *copy;
    size_t size;
};

/* Time spent waiting for a core does not count. */
static double cpu_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool by_pattern(const struct buffers *buffers)
{
    return pattern_matches(buffers->pattern, buffers->data, 0, buffers->size);
}

static bool by_memcmp(const struct buffers *buffers)
{
    return memcmp(buffers->data, buffers->copy, buffers->size) == 0;
}

/* The pointer is volatile so that the compiler cannot hoist the comparison out of the loop. */
static double gigabytes_per_second(bool (*volatile check)(const struct buffers *),
                                   const struct buffers *buffers)
{
    /* Some kernels count CPU time in ticks of 10 ms. */
    const double shortest_turn = 0.04;
    double start = cpu_seconds(), seconds, bytes = 0;
    do {
        for (size_t done = 0; done < BYTES_PER_TURN; done += buffers->size) {
            CHECK(check(buffers));
            bytes += (double)buffers->size;
        }
        seconds = cpu_seconds() - start;
    } while (seconds < shortest_turn);
    return bytes / seconds / 1e9;
}

static bool meets_target(size_t size)
{
    struct buffers buffers = {pattern_make(size, 1), must_alloc(size), must_alloc(size), size};
    pattern_fill(buffers.pattern, buffers.data, 0, size);
    memcpy(buffers.copy, buffers.data, size);

    static struct samples patterns, memcmps;
    patterns.count = memcmps.count = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        add_sample(&patterns, gigabytes_per_second(by_pattern, &buffers));
        add_sample(&memcmps, gigabytes_per_second(by_memcmp, &buffers));
    }
    free(buffers.data);
    free(buffers.copy);

    double ours = percentile(&patterns, 50), theirs = percentile(&memcmps, 50);
    printf("%10zu%16.1f%15.1f%8.2f\n", size / 1024, ours, theirs, ours / theirs);
    return ours / theirs >= least_ratio;
}

int main(void)
{
    static const size_t sizes[] = {KiB(16), KiB(256), MiB(8), MiB(256)};
    bool met = true;
    printf("%10s%16s%15s%8s\n", "size (KiB)", "pattern (GB/s)", "memcmp (GB/s)", "ratio");
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        met &= meets_target(sizes[i]);
    printf("target at least %.2f at every size: %s\n", least_ratio, met ? "met" : "MISSED");
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
