/* --caselist: the names of cases, one a line. */
#pragma once

#include <jansson.h>

/* Adds a key to `names` for each. Exits on a name that no case has, and if there is none. */
void caselist_load(json_t *names, const char *path);
