/* Reports of what an application must not do. The call that misuses goes ahead all the same. */
#pragma once

#include <stdbool.h>

/* False when HANDOFF_REFERENCE_STRICT is 0. */
bool misuse_is_reported(void);

/* Writes "handoff-reference: misuse: ", the message and a newline to stderr in one write. */
void misuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
