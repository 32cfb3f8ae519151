/* Findings as JSON, and that JSON as text. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "orchestrator/check/judge/ledger.h"

json_t *report_ledger(const struct ledger *ledger);
void print_check_report(FILE *out, const json_t *report);
