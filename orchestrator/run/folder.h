/* Where results go when there is no --output. */
#pragma once

#include <stdbool.h>

/*
 * Makes handoff-results/N, with the next free number, and points handoff-results/latest at it.
 * A resume takes the latest folder instead, if there is one. The caller frees the path.
 */
char *default_output_folder(bool resume);
