/* Starting and ending processes, and waiting for their queues. */
#include "orchestrator/script/interpreter/parts.h"

#include "shared/trace/trace.h"

const char *title_of(const struct interpreter *it, struct party party)
{
    const struct live_process *process = &it->processes[party.process];
    return worker_title(process->worker, process->context);
}

const char *object_title(const struct interpreter *it, name_id name)
{
    return script_name_of(it->model->script, name);
}

enum api api_of(const struct interpreter *it, struct party party)
{
    return it->processes[party.process].end->api;
}

struct evidence *blame_party(const struct interpreter *it, struct party party,
                             struct evidence evidence, const char *rule)
{
    struct evidence *kept = case_alloc(sizeof *kept);
    *kept = evidence;
    kept->role = it->processes[party.process].name;
    kept->api = api_names[api_of(it, party)];
    kept->rule = rule;
    return kept;
}

const char *unless_cited(const struct interpreter *it, const char *rule)
{
    const char *cited = it->model->script->rules;
    return cited && *cited ? NULL : rule;
}

struct accessor accessor_of(const struct interpreter *it, struct party party)
{
    return (struct accessor){api_of(it, party), it->model->processes[party.process].habits.family};
}

static struct live_process *introduce(struct interpreter *it, process_id id)
{
    const struct model_process *modelled = &it->model->processes[id];
    struct live_process *process = &it->processes[id];
    process->name = it->model->script->processes[id];
    process->end = end_of(modelled->side, modelled->api);
    return process;
}

/* Drivers take long to load, so the script goes on meanwhile. */
static void open_context(struct live_process *process)
{
    struct worker *worker = process->worker;
    worker->roles[process->context] = process->name;
    if (!worker->opened[process->context] && !worker->busy && worker->batch_size == 0) {
        worker->batch[worker->batch_size++] = (struct step){OP_OPEN, process->context};
        worker_ask_batch(worker, -1);
    }
    worker->opened[process->context] = true;
}

static void adopt_habits(struct interpreter *it, struct party party)
{
    const struct habits *habits = &it->model->processes[party.process].habits;
    if (!habits_are_default(habits))
        take_step(it, party, (struct step){OP_ADOPT_HABITS, .habits = *habits});
}

void perform_process(struct interpreter *it, const struct instruction *in)
{
    struct live_process *process = introduce(it, in->who.process);
    if (!(it->demands.used & BIT(in->who.process)))
        return;
    bool fresh = it->demands.fresh & BIT(in->who.process);
    process->worker = (fresh ? take_fresh_worker : take_worker)(process->end, process->name);
    /* Any other opens its driver when a step first calls it, which a relay's never do. */
    if (it->demands.needs_driver & BIT(in->who.process))
        open_context(process);
    adopt_habits(it, in->who);
}

void perform_context(struct interpreter *it, const struct instruction *in)
{
    struct live_process *process = introduce(it, in->who.process);
    process->worker = it->processes[in->other.process].worker;
    process->context = 1;
    open_context(process);
    adopt_habits(it, in->who);
}

/* The model has asked already. */
void perform_require(struct interpreter *it, const struct instruction *in)
{
    (void)it, (void)in;
}

void perform_finish(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who, (struct step){OP_FINISH});
}

void perform_finish_queue(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who, (struct step){OP_FINISH_QUEUE});
}

void perform_follow(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who, (struct step){OP_FOLLOW, .leader = in->other.queue});
}

struct worker *give_up_worker(struct interpreter *it, process_id process)
{
    struct worker *worker = it->processes[process].worker;
    for (process_id id = 1; id <= PROCESS_LIMIT; id++)
        if (it->processes[id].worker == worker)
            it->processes[id].worker = NULL;
    return worker;
}

static void retire(void *worker)
{
    worker_retire(worker);
}

void perform_exit(struct interpreter *it, const struct instruction *in)
{
    if (in->leaving == AFTER_TEARDOWN) {
        take_step(it, in->who, (struct step){OP_RESET});
        take_step(it, in->who, (struct step){OP_TEAR_DOWN});
    }
    if (in->leaving != AS_A_WORKER)
        take_step(it, in->who, (struct step){OP_PLAN_EXIT});
    join(it, in->who.process);

    trace_statement(it->processes[in->who.process].worker->pid,
                    in->leaving == AS_A_WORKER ? "leave(_exit)" : "leave(exit)");
    struct outcome outcome = {0};
    if (attempt(retire, give_up_worker(it, in->who.process), &outcome) || outcome.suite_error ||
        in->leaving == AS_A_WORKER)
        pass_on(&outcome);
    else if (in->leaving == AFTER_TEARDOWN)
        end_again(&outcome, "%s, in exit() after destroying everything", outcome.reason);
    else
        advise("%s, in exit() with its objects alive (A-20)", outcome.reason);
}

void perform_kill(struct interpreter *it, const struct instruction *in)
{
    join(it, in->who.process);
    trace_statement(it->processes[in->who.process].worker->pid, "leave(get_killed)");
    worker_reap(give_up_worker(it, in->who.process), 0);
}
