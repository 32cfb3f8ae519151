/*
 * Starting a driver is slow, so a worker outlives a mild failure of a single-process case. What
 * that may have done to its driver must not be laid on a later case.
 */
#pragma once

#include "shared/catalogue/outcome.h"

/* Whether the worker is worth keeping, if it recovers. */
bool is_mild_failure(const struct outcome *outcome);
/* Whether a survivor's failure counts only if a fresh worker fails too. */
bool needs_confirming(const struct outcome *outcome);
