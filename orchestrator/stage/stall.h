/* Slowing an actor down with finite device work. */
#pragma once

#include "orchestrator/stage/stage.h"

/* Enqueues about this much work. The first call for an API calibrates it, and waits. */
void slow_down(struct actor *actor, double seconds);
/* The same in one submission with the actor's next steps. It does not count as its latest stall. */
void pad_submission(struct actor *actor, double seconds);
void calibrate_stall(struct actor *actor);
/* Whether the actor's latest stall is still running. */
bool stall_pending(struct actor *actor);
/* The same, and then waits for its end. */
bool await_stall(struct actor *actor);
