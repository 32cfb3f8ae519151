/* What happened in a case, before any baseline is consulted. Plain data: it crosses sockets. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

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

/* Of the text that names the driver call in progress. */
enum {
    CALL_TEXT_SIZE = 128
};

struct outcome {
    enum status status;
    uint32_t suite_error; /* the failure is handoff's own, not the driver's */
    char reason[1024];
};

static inline bool is_failure(enum status status)
{
    return status == STATUS_FAIL || status == STATUS_CRASH || status == STATUS_TIMEOUT;
}
