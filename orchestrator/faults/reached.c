#include "orchestrator/faults/reached.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "layers/faults/table/table.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

/* The layers create this file. */
static char *folder, *path;

void watch_for_reached_faults(void)
{
    const char *temporary = getenv("TMPDIR");
    folder = format_text("%s/handoff-XXXXXX", temporary && *temporary ? temporary : P_tmpdir);
    if (!mkdtemp(folder))
        give_up("cannot create %s: %s", folder, strerror(errno));
    path = format_text("%s/reached", folder);
    setenv(FAULT_REACHED_VARIABLE, path, true);
    atexit(stop_watching_for_reached_faults);
}

void stop_watching_for_reached_faults(void)
{
    unlink(path);
    rmdir(folder);
}

bool fault_was_reached(void)
{
    return access(path, F_OK) == 0;
}

void forget_that_fault_was_reached(void)
{
    unlink(path);
}
