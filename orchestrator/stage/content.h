#pragma once

#include "orchestrator/stage/memory.h"

/* Fills fresh memory with the poison that its payload already expects. */
void write_poison(struct actor *actor, struct memory *memory);
