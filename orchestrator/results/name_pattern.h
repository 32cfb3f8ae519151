/* The regular expressions of skips and flakes files. */
#pragma once

#include <regex.h>
#include <stdbool.h>

#include "shared/problem.h"

/*
 * Compiles a POSIX extended expression that may also use \d, \w, \s and \b. Refuses what other
 * dialects would read differently. On success the caller calls regfree().
 */
bool name_pattern_compile(regex_t *pattern, const char *text, struct problem *problem);
