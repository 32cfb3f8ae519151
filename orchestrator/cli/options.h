/* The options that several commands share. */
#pragma once

#include <stdbool.h>

#include "layers/faults/table/table.h"
#include "orchestrator/cli/flags.h"
#include "shared/terms.h"

enum option_group {
    OPTIONS_FILTERS = 1 << 0,   /* --producer --consumer --handle */
    OPTIONS_DEVICES = 1 << 1,   /* --cl-device --vk-device */
    OPTIONS_REFERENCE = 1 << 2, /* --reference */
    OPTIONS_FAULT = 1 << 3,     /* --fault */
    OPTIONS_CASES = 1 << 4,     /* --timeout --seed */
    OPTIONS_WORKERS = 1 << 5,   /* --repeat --isolate --validate --wrap */
    OPTIONS_FRACTION = 1 << 6,  /* --fraction --fraction-start */
    OPTIONS_JOBS = 1 << 7,      /* --jobs; without it there is one lane */
};

struct options {
    struct words operands;
    unsigned producers, consumers, handles; /* BIT(api) or BIT(handle type); 0 means any */
    uint32_t fraction, fraction_start;
    bool with_stress; /* selects stress.* even if no glob names it */

    const char *devices[API_COUNT];
    bool reference;
    const struct fault *fault;

    uint32_t jobs;
    double timeout;
    uint64_t seed;
    bool seed_given;

    uint32_t repeats;
    bool isolate, validate;
    const char *wrap;
};

enum {
    DEFAULT_TIMEOUT = 60,
    MAX_JOBS = 256,
};

/* Parses the flags of `groups` and those of `syntax`. Whatever is not given gets its default. */
struct options parse_options(int argc, char **argv, unsigned groups, const struct syntax *syntax);
