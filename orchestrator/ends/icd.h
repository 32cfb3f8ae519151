/* The .icd files through which the OpenCL loader finds drivers. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* Reads the name of the library that the file stands for. */
bool icd_library(const char *path, char library[PATH_MAX]);

/* Whether a library with `part` in its name is listed. */
bool icd_lists(const char *part);

/*
 * The dynamic linker's complaint about each listed library that does not load, one a line: the
 * loader passes over them in silence. The caller frees it.
 */
char *icd_load_errors(void);
