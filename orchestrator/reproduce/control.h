/* Whether a failure also happens with nothing shared. */
#pragma once

#include "orchestrator/reproduce/source.h"
#include "orchestrator/reproduce/take.h"

/* One sentence, which lasts until run_cleanups(). `shown` is a program that showed the fault. */
const char *run_control(const struct studio *studio, const struct test_case *test,
                        const struct program *shown, struct source_form form);
