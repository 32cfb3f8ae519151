#include "cases/svm/overlap.h"

#include <sys/param.h>

enum {
    FEWEST_ROUNDS = 64,
    ENOUGH_OVERLAPS = 4,
    MOST_PASSES = 1 << 20,
};

/* Several time slices, so that even sides that share one core overlap. */
static const double longest_round = 0.04;
static const double enough_seconds = 0.25, most_seconds = 2;

cl_event launch_one_group(const struct fixture *f, cl_kernel kernel)
{
    size_t largest;
    CL_OK(clGetKernelWorkGroupInfo(kernel, f->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof largest,
                                   &largest, NULL));
    size_t items = MIN(largest, WORK_ITEMS);
    cl_event *done = event_slot();
    CL_OK(clEnqueueNDRangeKernel(f->queue, kernel, 1, NULL, &items, &items, 0, NULL, done));
    CL_OK(clFlush(f->queue));
    return *done;
}

bool next_round(struct overlaps *overlaps)
{
    /* The first round may compile a kernel, so the time counts from the second. */
    if (overlaps->rounds < 2) {
        overlaps->passes = 1;
        overlaps->started = now();
    } else if (!overlaps->overlapped && now() - overlaps->round_started < longest_round) {
        overlaps->passes = MIN(2 * overlaps->passes, MOST_PASSES);
    }
    overlaps->seen += overlaps->overlapped;
    double spent = now() - overlaps->started;
    if (overlaps->seen >= ENOUGH_OVERLAPS &&
        (overlaps->rounds >= FEWEST_ROUNDS || spent > enough_seconds))
        return false;
    if (spent > most_seconds)
        inconclusive("the data was right, but %s ran at once in only %u of %u rounds (A-16)",
                     overlaps->sides, overlaps->seen, overlaps->rounds);
    overlaps->rounds++;
    overlaps->overlapped = false;
    overlaps->round_started = now();
    return true;
}

struct transform repeated(struct transform step, cl_uint passes)
{
    struct transform all = step;
    for (cl_uint pass = 1; pass < passes; pass++) {
        all.multiplier *= step.multiplier;
        all.addend = all.addend * step.multiplier + step.addend;
    }
    return all;
}
