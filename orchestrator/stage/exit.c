#include "orchestrator/stage/exit.h"

#include "orchestrator/stage/backstage.h"

void start_afresh(struct actor *actor)
{
    if (actor->seat->worker)
        suite_error("the script wants a new process for the %s, which has one", actor->seat->role);
    actor->seat->fresh = true;
}

static void run_exit(void *actor)
{
    exit_process(actor);
}

void exit_as_application(struct actor *actor, enum leaving leaving)
{
    finish(actor);
    if (leaving == AFTER_TEARDOWN) {
        take_step(actor, (struct step){OP_RESET});
        take_step(actor, (struct step){OP_TEAR_DOWN});
    }
    take_step(actor, (struct step){OP_PLAN_EXIT});
    join(actor);

    struct outcome outcome = {0};
    if (attempt(run_exit, actor, &outcome) || outcome.suite_error)
        pass_on(&outcome);
    else if (leaving == AFTER_TEARDOWN)
        end_case(outcome.status, "%s, in exit() after destroying everything", outcome.reason);
    else
        advise("%s, in exit() with its objects alive (A-20)", outcome.reason);
}
