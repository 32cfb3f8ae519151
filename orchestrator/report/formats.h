/* The files that `handoff report` writes. An error stays in the stream. */
#pragma once

#include <stdio.h>

#include "orchestrator/report/merged.h"

void write_html(const struct merged *merged, FILE *out);
void write_junit(const struct merged *merged, FILE *out);
