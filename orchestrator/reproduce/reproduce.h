/* From a failing case to report.md, trace.txt and reproducer.c. */
#pragma once

#include "orchestrator/run/options.h"
#include "shared/catalogue/catalogue.h"

/* Says on standard output what it found, and returns the exit status. */
int reproduce(const struct test_case *test, struct options *options, const char *folder);
