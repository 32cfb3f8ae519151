#pragma once

#include "orchestrator/ends/machine.h"
#include "orchestrator/run/options.h"

#define SHRUNK_SCRIPT "shrunk.script"

/*
 * A case of the same name whose script is shorter and fails alike on fresh workers, which is saved
 * in `folder`; or else `test`. It lasts until run_cleanups().
 */
const struct test_case *shrunk_case(const struct test_case *test, const struct machine *machine,
                                    const struct options *options, const char *folder);
