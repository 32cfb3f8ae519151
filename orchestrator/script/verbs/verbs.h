/* Everything that a scenario can say. Verbs only add instructions to a script. */
#pragma once

#include "orchestrator/script/verbs/builder.h"
#include "orchestrator/script/verbs/handle.h"
#include "orchestrator/script/verbs/memory.h"
#include "orchestrator/script/verbs/process.h"
#include "orchestrator/script/verbs/sync.h"
