/* The options that several commands share. */
#pragma once

#include "orchestrator/cli/flags.h"
#include "orchestrator/run/options.h"

enum option_group {
    OPTIONS_FILTERS = 1 << 0,   /* --producer --consumer --handle */
    OPTIONS_DEVICES = 1 << 1,   /* --cl-device --vk-device */
    OPTIONS_REFERENCE = 1 << 2, /* --reference */
    OPTIONS_FAULT = 1 << 3,     /* --fault */
    OPTIONS_CASES = 1 << 4,     /* --timeout --seed */
    OPTIONS_WORKERS = 1 << 5,   /* --repeat --isolate */
    OPTIONS_FRACTION = 1 << 6,  /* --fraction --fraction-start */
    OPTIONS_JOBS = 1 << 7,      /* --jobs; without it there is one lane */
    OPTIONS_ENDS = 1 << 8,      /* --producer- and --consumer- device, wrap and program */
    OPTIONS_CASELIST = 1 << 9,  /* --caselist; the caller releases it */
    OPTIONS_WATCHING = 1 << 10, /* --validate --wrap */
};

/* Parsers whose target is a struct expectations. */
void flag_baseline(const struct flag *flag, const char *path);
void flag_skips(const struct flag *flag, const char *path);
void flag_flakes(const struct flag *flag, const char *path);

/* Parses the flags of `groups` and those of `syntax`. Whatever is not given gets its default. */
struct options parse_options(int argc, char **argv, unsigned groups, const struct syntax *syntax);
