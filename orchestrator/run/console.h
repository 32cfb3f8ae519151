/* Results on standard output as they arrive: progress on a terminal, plain lines in a log. */
#pragma once

#include "orchestrator/results/verdict.h"

/* A failure gets its reason only if its cause is new: the close of the run has each in full. */
void console_show(const struct result *result, bool new_cause);
/* The status, name and verdict, with no newline. */
void console_heading(const struct result *result);
bool console_is_terminal(void);
/* Replaces the progress line, if the output is a terminal. */
void console_progress(const struct tally *tally, size_t planned);
void console_clear_progress(void);
