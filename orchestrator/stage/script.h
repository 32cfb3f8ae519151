/* Everything a multi-process script can say. */
#pragma once

#include "orchestrator/stage/exit.h"
#include "orchestrator/stage/handle.h"
#include "orchestrator/stage/image.h"
#include "orchestrator/stage/memory.h"
#include "orchestrator/stage/race.h"
#include "orchestrator/stage/stage.h"
#include "orchestrator/stage/stall.h"
#include "orchestrator/stage/sync.h"
