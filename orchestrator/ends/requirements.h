/* What must hold before any case runs. Otherwise each exits, naming the flag and the cause. */
#pragma once

#include "orchestrator/ends/machine.h"

/* Before any worker starts. */
void require_programs(const struct machine_settings *settings);
/* Once the ends are probed. */
void require_workers_start(const struct machine *machine);
/* Once devices are chosen: the loaders drop a bad layer in silence. */
void require_layers(const struct machine *machine);
