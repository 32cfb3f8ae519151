/* Whether a failure also happens with nothing shared. */
#pragma once

#include "orchestrator/reproduce/recorded_run.h"
#include "orchestrator/reproduce/source.h"

/* One sentence, which lasts until run_cleanups(). `shown` is a program that showed the fault. */
const char *run_control(const struct workplace *workplace, const struct test_case *test,
                        const struct program *shown, struct source_form form);
