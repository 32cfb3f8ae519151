/* Results on standard output as they arrive: progress on a terminal, plain lines in a log. */
#pragma once

#include "orchestrator/results/verdict.h"

enum log_extent {
    LOG_END,
    LOG_WHOLE, /* for a wrapper, whose stack traces start at the top */
};

void console_show(const struct result *result, enum log_extent extent);
/* Replaces the progress line, if the output is a terminal. */
void console_progress(const struct tally *tally, size_t planned);
void console_clear_progress(void);
