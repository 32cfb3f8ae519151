/* Time as a supervisor must count it: a run that is suspended has not hung. */
#pragma once

#include <stdbool.h>

/* The longest that a process may sleep between two readings of awake_time(). */
#define NAP_SECONDS 0.25

/* Seconds on a clock of this process, which stands still while the process is not let run. */
double awake_time(void);

/* From now on each reading also adds one to `*pulse`, so another process can see us at work. */
void share_pulse(volatile unsigned *pulse);

/* Whether this process was stopped and continued since the last call. It blocks SIGCONT. */
bool was_suspended(void);
