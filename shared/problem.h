/* Why a file could not be read or written: one line, ready to print after "handoff: ". */
#pragma once

#include <stdbool.h>

#include "shared/util.h"

struct problem {
    char text[1024];
};

/* Fills in `problem` and returns false. */
bool complain(struct problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);
