/* All the measurements of one `handoff bench`, and their two forms. */
#pragma once

#include "orchestrator/bench/measure.h"
#include "orchestrator/ends/machine.h"

struct sheet {
    /* By way, then gauge, then pair. Each gauge has the same `pairs` pairs. */
    struct measurement cells[WAY_COUNT * MOST_GAUGES * API_COUNT * API_COUNT];
    size_t count, pairs;
};

void print_sheet(const struct sheet *sheet, const struct machine *machine);
void print_sheet_as_json(const struct sheet *sheet, const struct machine *machine);
