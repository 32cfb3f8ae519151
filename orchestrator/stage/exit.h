/* Ending a worker as an application ends. Other workers skip their drivers' exit handlers. */
#pragma once

#include "orchestrator/stage/stage.h"

enum leaving {
    AFTER_TEARDOWN,     /* of every object, the context or device, and the instance */
    WITH_OBJECTS_ALIVE, /* where a crash or hang is only a warning */
};

/* Before the actor's first step: it gets a process that has served no other case. */
void start_afresh(struct actor *actor);
/* Waits for the device, and ends the process through exit(). The actor cannot be used again. */
void exit_as_application(struct actor *actor, enum leaving leaving);
