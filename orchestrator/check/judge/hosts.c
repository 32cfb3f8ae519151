/*
 * Which processes a host's wait orders. They may tell each other in ways that nobody can see, and
 * so it counts for all of them at once. The exception is a process that announces its work on the
 * socket that carried its handles, and only then waits for it. That wait counts for the others once
 * the process has written to anything again, or ended.
 */
#include <sys/param.h>

#include "orchestrator/check/judge/state.h"

void host_awaited(struct process *process, const struct past *past, double time)
{
    past_advance(&process->private_past, 0);
    FOR_EACH (trace, past->traces) {
        struct mark *mark = trace->mark;
        if (mark->deed.pid == process->pid && mark->submitted < process->last_announcement &&
            time > process->last_speech) {
            mark->awaited_in_private = true;
            past_add(&process->private_past, (struct trace){mark, EVERY_STAGE, EVERY_STAGE});
        } else {
            mark->awaited = MIN(mark->awaited, time);
        }
    }
}

void host_spoke(struct process *process, double time)
{
    process->last_speech = time;
    FOR_EACH (trace, process->private_past.traces) {
        trace->mark->awaited = MIN(trace->mark->awaited, time);
        trace->mark->awaited_in_private = false;
    }
    past_clear(&process->private_past);
}
