/* Getting steps to workers: consecutive steps for one worker travel as one message. */
#include <sys/param.h>

#include "orchestrator/ends/exchange.h"
#include "orchestrator/stage/backstage.h"

static void send_gathered(struct backstage *backstage)
{
    struct actor *actor = backstage->gathering;
    int mailbox = backstage->mailbox;
    backstage->gathering = NULL;
    backstage->mailbox = -1;
    if (actor)
        worker_ask_batch(actor->seat->worker, mailbox);
}

static void await_if_busy(struct actor *actor)
{
    struct worker *worker = actor->seat->worker;
    if (worker && worker->busy)
        actor->seat->answer = worker_await(worker);
}

static void serve_gathered(struct backstage *backstage)
{
    struct actor *actor = backstage->gathering;
    send_gathered(backstage);
    if (actor)
        await_if_busy(actor);
}

void drop_gathered(struct stage *stage)
{
    struct backstage *backstage = stage->backstage;
    if (backstage->gathering)
        backstage->gathering->seat->worker->batch_size = 0;
    backstage->gathering = NULL;
    backstage->mailbox = -1;
}

struct worker *enlist(struct actor *actor)
{
    struct seat *seat = actor->seat;
    if (seat->gone)
        suite_error("the script used the %s after its process had ended", seat->role);
    if (seat->worker)
        return seat->worker;

    struct seat *host = seat->host ? seat->host : seat;
    if (!host->worker)
        host->worker = (host->fresh ? take_fresh_worker : take_worker)(actor->end, host->role);
    struct worker *worker = seat->worker = host->worker;
    worker->roles[seat->context] = seat->role;
    if (!worker->opened[seat->context] && !worker->busy && worker->batch_size == 0) {
        worker->batch[worker->batch_size++] = (struct step){OP_OPEN, seat->context};
        worker_ask_batch(worker, -1);
    }
    worker->opened[seat->context] = true;
    return worker;
}

void take_step(struct actor *actor, struct step step)
{
    struct backstage *backstage = actor->stage->backstage;
    struct worker *worker = enlist(actor);
    if (backstage->gathering &&
        (backstage->gathering->seat->worker != worker || worker->batch_size == BATCH_LIMIT))
        serve_gathered(backstage);
    await_if_busy(actor);

    step.context = actor->seat->context;
    step.queue = actor->queue;
    worker->batch[worker->batch_size++] = step;
    backstage->gathering = actor;
}

void step_on(struct actor *actor, enum op op, object_id object)
{
    take_step(actor, (struct step){op, .count = 1, .objects = {object}});
}

struct answer join(struct actor *actor)
{
    serve_gathered(actor->stage->backstage);
    await_if_busy(actor);
    return actor->seat->answer;
}

struct answer ask(struct actor *actor, struct step step)
{
    take_step(actor, step);
    return join(actor);
}

void leave_running(struct actor *actor)
{
    struct backstage *backstage = actor->stage->backstage;
    if (backstage->gathering && same_context(backstage->gathering, actor))
        send_gathered(backstage);
}

void join_all(struct stage *stage)
{
    for (size_t i = 0; i < stage->backstage->cast_size; i++)
        join(stage->backstage->cast[i]);
}

object_id claim_id(struct stage *stage)
{
    struct backstage *backstage = stage->backstage;
    backstage->objects_made++;
    for (size_t id = 1; id < OBJECT_LIMIT; id++) {
        if (!backstage->id_taken[id]) {
            backstage->id_taken[id] = true;
            return (object_id)id;
        }
    }
    suite_error("a script may have at most %d objects at once", OBJECT_LIMIT - 1);
}

void return_id(struct stage *stage, object_id id)
{
    stage->backstage->id_taken[id] = false;
}

void finish(struct actor *actor)
{
    struct seat *seat = actor->seat;
    take_step(actor, (struct step){OP_FINISH});
    while (seat->spent_count > 0) {
        object_id id = seat->spent[--seat->spent_count];
        step_on(actor, OP_DESTROY, id);
        return_id(actor->stage, id);
    }
}

void destroy_when_idle(struct actor *actor, object_id object)
{
    struct seat *seat = actor->seat;
    seat->spent[seat->spent_count++] = object;
    /* Each may hold a few descriptors, and the driver needs most of the limit for itself. */
    if (seat->spent_count >= MIN(COUNT_OF(seat->spent), process_limits()->descriptors / 16))
        finish(actor);
}

void follow(struct actor *follower, struct actor *leader)
{
    take_step(follower, (struct step){OP_FOLLOW, .leader = leader->queue});
}

static struct worker *write_out(struct actor *actor)
{
    struct backstage *backstage = actor->stage->backstage;
    struct worker *worker = enlist(actor);
    for (size_t i = 0; i < backstage->cast_size; i++) {
        struct seat *seat = backstage->cast[i]->seat;
        seat->gone |= seat->worker == worker;
    }
    return worker;
}

void exit_process(struct actor *actor)
{
    join(actor);
    worker_retire(write_out(actor));
}

void kill_process(struct actor *actor)
{
    join(actor);
    worker_reap(write_out(actor), 0);
}

struct probe_call {
    struct actor *actor;
    void (*probe)(struct actor *);
};

static void run_probe(void *argument)
{
    const struct probe_call *call = argument;
    call->probe(call->actor);
    join(call->actor);
}

void advisory_probe(struct actor *actor, void (*probe)(struct actor *))
{
    struct outcome outcome = {0};
    join_all(actor->stage);
    attempt(run_probe, &(struct probe_call){actor, probe}, &outcome);
    drop_gathered(actor->stage);

    struct worker *worker = write_out(actor);
    worker_reap(worker, 0);
    /* The probe breaks a rule on purpose, so a layer's report of that is no news. */
    worker->log.misuse[0] = '\0';
    if (outcome.status == STATUS_SKIP)
        skip_case("%s", outcome.reason);
    if (outcome.suite_error)
        suite_error("%s", outcome.reason);
    if (outcome.status != STATUS_PASS)
        advise("%s", outcome.reason);
}
