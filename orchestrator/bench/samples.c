#include "orchestrator/bench/samples.h"

#include <stdlib.h>
#include <sys/param.h>

#include "shared/util.h"

bool wants_more(const struct samples *samples, size_t fewest, double deadline)
{
    return samples->count < SAMPLE_LIMIT && (samples->count < fewest || now() < deadline);
}

void add_sample(struct samples *samples, double value)
{
    samples->values[samples->count++] = value;
}

static int ascending(const void *left, const void *right)
{
    double one = *(const double *)left, other = *(const double *)right;
    return (one > other) - (one < other);
}

double percentile(struct samples *samples, unsigned percent)
{
    qsort(samples->values, samples->count, sizeof *samples->values, ascending);
    return samples->values[howmany(samples->count * percent, 100) - 1];
}
