/* Which cases a command runs, and how often. */
#pragma once

#include "orchestrator/run/options.h"
#include "shared/catalogue/catalogue.h"

struct plan {
    const struct test_case **cases;
    size_t count;
    uint32_t repeats;
    /* Optional, for plan_settle(): a bit for each repeat of each case that needs no running. */
    uint8_t *settled;
};

/* The cases that the operands, filters and fraction select, by name. Exits if a glob is idle. */
struct plan plan_select(const struct options *options);
void plan_free(struct plan *plan);

/* Leaves one repeat of cases[index] out of the run. */
void plan_settle(struct plan *plan, size_t index, uint32_t repeat);
bool plan_is_settled(const struct plan *plan, size_t index, uint32_t repeat);

/* The APIs that its cases use, as BIT(api). Vulkan exports even between two OpenCL sides. */
unsigned plan_apis(const struct plan *plan);
