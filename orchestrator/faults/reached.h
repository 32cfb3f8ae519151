/* Whether the injected fault has changed a call, in any process started since the watch began. */
#pragma once

#include <stdbool.h>

/* It stops by itself when this process calls exit(). */
void watch_for_reached_faults(void);
void stop_watching_for_reached_faults(void);

bool fault_was_reached(void);
void forget_that_fault_was_reached(void);
