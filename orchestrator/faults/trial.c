#include "orchestrator/faults/trial.h"

#include <bsd/string.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "orchestrator/faults/reached.h"
#include "orchestrator/results/verdict.h"
#include "orchestrator/run/lanes.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

enum {
    QUICK_SECONDS = 1,
    /* A step may take this long, plus a multiple of the slowest case's time without the fault. */
    DEADLINE_SECONDS = 5,
    DEADLINE_FACTOR = 3,
};

struct trials trials_new(size_t count, size_t suspect_count)
{
    size_t size = count * (sizeof(struct trial) + suspect_count * sizeof(bool));
    struct trial *items =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (items == MAP_FAILED)
        give_up("cannot allocate memory: %s", strerror(errno));
    for (size_t i = 0; i < count; i++)
        items[i].tripped = (bool *)(items + count) + i * suspect_count;
    return (struct trials){items, count, size};
}

void trials_free(struct trials *trials)
{
    munmap(trials->items, trials->mapped_size);
}

/* One pass of a trial over its cases. */
struct run {
    struct trial *trial;
    const struct round *round;
    const struct suspects *suspects;
    struct plan plan;
    bool tripped;
};

static void skip_similar_cases(struct run *run, const struct test_case *test)
{
    for (size_t i = 0; i < run->plan.count; i++)
        if (same_script(run->plan.cases[i], test) && run->plan.cases[i]->handle == test->handle)
            plan_settle(&run->plan, i, 0);
}

static bool note_result(const struct test_case *test, json_t *record, void *context)
{
    struct run *run = context;
    struct trial *trial = run->trial;
    struct result result;
    if (result_parse(record, &result))
        give_up("%s left no readable result", test->name);
    bool reached = fault_was_reached();
    trial->reached |= reached;
    trial->cases_run++;
    /* A driver that blocks makes every ordering case raise its stall to the cap, which is slow. */
    if (reached && fault_is_legal(trial->fault) && !run->round->exhaustive &&
        result.status != STATUS_PASS)
        skip_similar_cases(run, test);
    if (!reached || !is_failure(result.status) || result.suite_error)
        return true;

    run->tripped = true;
    trial->tripped[suspect_index(run->suspects, test)] = true;
    if (!trial->witness) {
        trial->witness = test;
        trial->outcome.status = result.status;
        strlcpy(trial->outcome.reason, result.reason, sizeof trial->outcome.reason);
    }
    /* One case shows that its script can fail. The others would each cost fresh workers. */
    skip_similar_cases(run, test);
    return run->round->exhaustive;
}

/*
 * In this order. The case that caught the fault in an earlier run often saves a search; it stays in
 * its own batch too, since a rare fault may need the cases before it. Quick cases go apart from
 * slow ones, so that a hang does not cost the slowest case's deadline.
 */
enum batch {
    BATCH_WITNESS,
    BATCH_QUICK,
    BATCH_SLOW
};

static bool in_batch(const struct run *run, const struct suspect *suspect, enum batch batch)
{
    if (batch == BATCH_WITNESS)
        return suspect->test == run->trial->witness;
    return (suspect->seconds > QUICK_SECONDS) == (batch == BATCH_SLOW);
}

/* Leaves only one batch of cases to run. Returns the longest time among them. */
static double choose_cases(struct run *run, enum batch batch)
{
    free(run->plan.settled);
    run->plan.settled = NULL;
    double longest = 0;
    for (size_t i = 0; i < run->plan.count; i++) {
        const struct suspect *suspect =
            &run->suspects->items[suspect_index(run->suspects, run->plan.cases[i])];
        if (in_batch(run, suspect, batch))
            longest = MAX(longest, suspect->seconds);
        else
            plan_settle(&run->plan, i, 0);
    }
    return longest;
}

static void run_cases(struct run *run, enum batch batch, struct machine *machine,
                      const struct options *options)
{
    double deadline = DEADLINE_SECONDS + DEADLINE_FACTOR * choose_cases(run, batch);
    /* Under other faults, a slow build or a busy machine would pass for a catch. */
    bool hangs = run->trial->fault->traits & FAULT_HANGING;
    machine->settings.timeout =
        hangs ? MIN(deadline, options->machine.timeout) : options->machine.timeout;
    int interruption = run_plan(&run->plan, machine, options, note_result, run);
    if (interruption) {
        stop_watching_for_reached_faults();
        die_by_signal(interruption);
    }
}

static void run_trial(struct run run, struct options options)
{
    struct trial *trial = run.trial;
    watch_for_reached_faults();
    options.machine.fault = trial->fault;
    options.jobs = 1; /* so that the likeliest cases do come first */
    /* Probed afresh: a fault may change what the devices advertise. */
    struct machine machine;
    machine_open(&machine, &options.machine);

    trial->runs = trial->runs_tripped = 0;
    for (; trial->runs < options.repeats; trial->runs++, options.seed++) {
        run.tripped = false;
        for (enum batch batch = BATCH_WITNESS; batch <= BATCH_SLOW; batch++)
            if (!run.tripped || run.round->exhaustive)
                run_cases(&run, batch, &machine, &options);
        trial->runs_tripped += run.tripped;
        forget_that_fault_was_reached();
    }
    machine_close(&machine);
    plan_free(&run.plan);
}

/* Returns 0 if there is no case to run. */
static pid_t start_trial(struct run run, const struct options *options)
{
    run.plan = plan_for_fault(run.suspects, run.trial->fault, run.round->first, run.round->last);
    pid_t pid = 0;
    if (run.plan.count) {
        fflush(NULL);
        pid = fork();
        if (pid < 0)
            give_up("cannot start a process: %s", strerror(errno));
        if (pid == 0) {
            prctl(PR_SET_PDEATHSIG, SIGTERM);
            run_trial(run, *options);
            exit(EXIT_AS_EXPECTED);
        }
    }
    plan_free(&run.plan);
    return pid;
}

/* Waits for any of the running trials, whose processes `pids` lists. */
static const struct trial *await_trial(const struct trials *trials, pid_t *pids)
{
    for (;;) {
        int status;
        pid_t pid = wait(&status);
        if (pid < 0)
            give_up("lost the process of a fault: %s", strerror(errno));
        for (size_t i = 0; i < trials->count; i++) {
            if (pids[i] != pid)
                continue;
            pids[i] = 0; /* a later trial may get the same number */
            if (status != 0)
                give_up("could not try %s", trials->items[i].fault->name);
            return &trials->items[i];
        }
    }
}

void run_round(const struct round *round, struct trials *trials, struct suspects *suspects,
               const struct machine *machine, const struct options *options)
{
    for (size_t i = 0; i < trials->count; i++)
        if (round->takes_part(&trials->items[i], suspects))
            want_suspects(suspects, trials->items[i].fault, round->last);
    take_baseline(suspects, machine, options);

    pid_t *pids = must_alloc(trials->count * sizeof *pids);
    for (size_t next = 0, running = 0; next < trials->count || running > 0;) {
        if (next == trials->count || running == options->jobs) {
            round->on_end(await_trial(trials, pids), round, suspects);
            running--;
            continue;
        }
        struct trial *trial = &trials->items[next];
        if (round->takes_part(trial, suspects)) {
            pids[next] = start_trial((struct run){trial, round, suspects}, options);
            if (pids[next])
                running++;
            else
                round->on_end(trial, round, suspects);
        }
        next++;
    }
    free(pids);
}
