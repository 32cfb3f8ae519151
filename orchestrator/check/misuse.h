/* The checker as `--reference` has it: one line for each mistake, at once, and nothing else. */
#pragma once

#include "orchestrator/ends/settings.h"

/*
 * Where the settings call for it, starts a judge in the background, for this process and what it
 * starts or becomes. A process that makes a mistake gets the line on its standard error.
 */
void watch_for_misuse(struct machine_settings *settings);
