/* What happened in a case, before any baseline is consulted. Plain data: it crosses sockets. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/catalogue/failure.h"

enum status {
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_CRASH,
    STATUS_TIMEOUT,
    STATUS_SKIP,
    STATUS_WARN,
    STATUS_INCONCLUSIVE,
    STATUS_COUNT,
};

extern const char *const status_names[STATUS_COUNT];

struct outcome {
    enum status status;
    uint32_t suite_error; /* the failure is handoff's own, not the driver's */
    char reason[1024];
    struct failure failure;
};

static inline bool is_failure(enum status status)
{
    return status == STATUS_FAIL || status == STATUS_CRASH || status == STATUS_TIMEOUT;
}
