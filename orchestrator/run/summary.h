/* The close of a run: skips by reason, the producer-by-consumer matrix, and totals. */
#pragma once

#include "orchestrator/results/verdict.h"
#include "shared/catalogue.h"

/* Start it zeroed. Its size does not grow with the number of results. */
struct summary {
    struct tally cells[API_COUNT][API_COUNT]; /* by producer and consumer */
    struct tally single_process;
    json_t *skip_counts; /* by reason */
};

void summary_add(struct summary *summary, const struct test_case *test,
                 const struct result *result);
void summary_print(const struct summary *summary, const struct tally *totals, double seconds);
void summary_free(struct summary *summary);

/* Whether most of the cases that the reference layers could run were skipped. */
bool summary_skipped_much_sharing(const struct summary *summary);
