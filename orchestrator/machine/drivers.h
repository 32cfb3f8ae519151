/* Explains drivers that are missing, do not load, or fail when they are probed. */
#pragma once

#include <stdio.h>

#include "orchestrator/crew/crew.h"

/* Says which driver and what to try. Prints nothing if all is well. */
void print_driver_trouble(FILE *out, enum api api, const struct probe *probe);
void print_probe_log(FILE *out, const struct probe *probe);

/* The reason to skip with when the probe found no device. The caller frees it. */
char *explain_absence(enum api api, const struct probe *probe);
