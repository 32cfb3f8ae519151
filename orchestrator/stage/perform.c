#include "orchestrator/stage/perform.h"

#include "orchestrator/ends/pool.h"
#include "orchestrator/stage/backstage.h"
#include "orchestrator/stage/memory.h"
#include "orchestrator/stage/race.h"

static void play(void *argument)
{
    struct stage *stage = argument;
    cast_principals(stage);
    stage->test->scenario->run(stage);
    if (stage->backstage->race)
        suite_error("the script started a race and expected no order");
    release_everything(stage);
    join_all(stage);
}

/* Leaves the workers as the next case expects them. Destroying objects is part of the test. */
static void strike(void *argument)
{
    struct stage *stage = argument;
    struct backstage *backstage = stage->backstage;
    drop_gathered(stage);
    for (size_t i = 0; i < backstage->cast_size; i++) {
        struct actor *actor = backstage->cast[i];
        if (actor->seat->worker && !actor->seat->gone) {
            take_step(actor, (struct step){OP_RESET});
            leave_running(actor);
        }
    }
    join_all(stage);
}

void perform_scenario(const struct test_case *test, uint64_t seed)
{
    struct race_runs runs = {0};
    do {
        struct stage stage = {test, test->argument, mix_seed(seed, runs.doublings)};
        stage.backstage = case_alloc(sizeof *stage.backstage);
        stage.backstage->mailbox = -1;
        stage.backstage->runs = &runs;

        struct outcome outcome = {0};
        attempt(play, &stage, &outcome);
        if (!is_failure(outcome.status))
            attempt(strike, &stage, &outcome);
        report_coverage(&stage.backstage->coverage, &outcome);
        pass_on(&outcome);
        pool_offer_again();
    } while (needs_longer_stall(&runs));
}
