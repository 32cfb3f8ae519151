/* Where a case belongs in a report. Only its name is used: it may be another version's case. */
#pragma once

#include <stdbool.h>

#include "shared/terms.h"

enum {
    GROUP_SIZE = 64
};

struct case_place {
    bool sharing;
    enum api producer, consumer; /* if sharing */
    /* "buffer.opaque_fd" if sharing; otherwise the suite, as in "svm" or "api.program". */
    char group[GROUP_SIZE];
};

struct case_place place_case(const char *name);
