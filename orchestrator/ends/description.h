/* The machine in a few lines, for people. */
#pragma once

#include <stdio.h>

#include "orchestrator/ends/machine.h"

/* The chosen devices, what they may not share, the layers, and any driver that did not load. */
void machine_describe(const struct machine *machine, FILE *out);
void machine_describe_layers(const struct machine *machine, FILE *out);

/* One line: what starts the workers of `who`, such as "consumer". */
void print_launcher_line(FILE *out, const char *who, const struct launcher *launcher);
