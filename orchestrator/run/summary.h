/* The close of a run: skips by reason, the producer-by-consumer matrix, and totals. */
#pragma once

#include "orchestrator/results/verdict.h"
#include "shared/catalogue/catalogue.h"

struct attempts {
    size_t ran, skipped;
};

/* Start it zeroed. Its size does not grow with the number of results. */
struct summary {
    struct tally cells[API_COUNT][API_COUNT]; /* by producer and consumer */
    struct tally single_process;
    json_t *skip_counts; /* by reason */
    /* Sharing cases, less those that the user chose to skip. */
    struct attempts with_opencl, vulkan_only;
};

void summary_add(struct summary *summary, const struct test_case *test,
                 const struct result *result);
void summary_print(const struct summary *summary, const struct tally *totals, double seconds);
void summary_free(struct summary *summary);

/* Whether the drivers left sharing untried: all of it, or all of it that involves OpenCL. */
bool summary_lacks_sharing(const struct summary *summary);
