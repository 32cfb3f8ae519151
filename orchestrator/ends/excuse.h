/*
 * Keeps the machine's trouble from being recorded as a driver's. Both kill the case's workers, but
 * for one that is marked with a failed_case.
 */
#pragma once

#include "shared/catalogue/outcome.h"

/* What the case's workers ran short of, and the remedy, or NULL. It lasts until the case ends. */
const char *find_shortage(const struct outcome *outcome);

/* If the machine explains the failure, adds the cause to it and makes it a suite error. */
void excuse_failure(struct outcome *outcome);
