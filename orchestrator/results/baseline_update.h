/* Brings a baseline in line with results, and leaves the rest of the file as it is. */
#pragma once

#include "orchestrator/results/causes.h"
#include "shared/problem.h"

/*
 * `causes` are sorted, and of results that were judged against the file, which need not exist.
 * `label` goes into each new comment. Prints every change. After an error the file is untouched.
 */
bool update_baseline(const char *path, const struct causes *causes, const char *label,
                     struct problem *problem);
