/* Which cases to run, how, and on what. */
#pragma once

#include "orchestrator/ends/settings.h"
#include "orchestrator/run/scripts.h"
#include "shared/text.h"

struct options {
    struct words operands;
    struct script_cases scripts;            /* if there are any, they take the catalogue's place */
    json_t *caselist;                       /* a key for each name of --caselist, or NULL */
    unsigned producers, consumers, handles; /* BIT(api) or BIT(handle type); 0 means any */
    uint32_t fraction, fraction_start;
    bool with_stress; /* selects stress.* even if no glob names it */

    struct machine_settings machine;

    uint32_t jobs, repeats;
    double deadline; /* by now(), when run_plan() is to stop; or 0 */
    uint64_t seed;
    bool seed_given;
};

enum {
    DEFAULT_TIMEOUT = 60,
    MAX_JOBS = 256,
};
