/* Explains drivers that are missing, do not load, or fail when they are probed. */
#pragma once

#include <stdio.h>

#include "orchestrator/ends/probe.h"

/* Says which driver and what to try. Prints nothing if all is well. */
void print_driver_trouble(FILE *out, const struct end *end);
void print_probe_log(FILE *out, const struct probe *probe);

/* The reason to skip with when the probe found no device. The caller frees it. */
char *explain_absence(const struct end *end);
