/* The steps a case has taken, kept as data and put into words only if it goes wrong. */
#pragma once

#include <jansson.h>

#include "ipc/step.h"

void transcript_clear(void);
/* `role` must last until the transcript is next cleared. */
void transcript_add(const char *role, const struct step *step);
void transcript_name(object_id id, const char *name);
/* One line for each turn of a worker. A long case keeps only its latest steps. */
json_t *transcript_lines(void);
