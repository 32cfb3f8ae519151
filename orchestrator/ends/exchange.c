#include "orchestrator/ends/exchange.h"

#include <bsd/string.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>

#include "orchestrator/ends/awake.h"
#include "orchestrator/ends/transcript.h"

/* How long a worker that has closed its socket gets to finish dying. */
static const double dying_seconds = 2;

static const double recovery_seconds = 3;

static const char *role_of(const struct worker *worker, uint32_t context)
{
    return worker->roles[context] ? worker->roles[context] : worker->roles[0];
}

const char *worker_title(const struct worker *worker, uint32_t context)
{
    return case_printf("%s (%s, pid %d)", role_of(worker, context), api_titles[worker->end->api],
                       worker->pid);
}

/* Ends the request. Returns the step the worker had reached, or NULL if it had no steps. */
static const struct step *close_request(struct worker *worker)
{
    size_t taken = worker->busy ? MIN(worker->progress->step + (size_t)1, worker->batch_size) : 0;
    for (size_t i = 0; i < taken; i++)
        transcript_add(worker->roles[worker->batch[i].context], &worker->batch[i]);
    worker->busy = false;
    worker->batch_size = 0;
    return taken ? &worker->batch[taken - 1] : NULL;
}

/* A worker greets before it loads a driver, so no driver is to blame for what it did instead. */
static void require_greeting(struct worker *worker, enum status status, const char *what,
                             const char *likely_cause)
{
    if (worker->greeted)
        return;
    const struct greeting greeting = worker->progress->greetings.worker;
    const char *mismatch = greeting_mismatch(&greeting);
    worker->greeted = !mismatch;
    if (worker->greeted)
        return;
    close_request(worker);
    if (is_greeting(&greeting))
        suite_error("%s is another version of handoff: it %s", worker_title(worker, 0), mismatch);
    end_again(&(struct outcome){status, .suite_error = true},
              "%s %s before it named its protocol version: it %s, or is no handoff",
              worker_title(worker, 0), what, likely_cause);
}

static void name_culprit(struct failure *failure, const struct worker *worker,
                         const struct step *step)
{
    strlcpy(failure->role, role_of(worker, step ? step->context : 0), sizeof failure->role);
    strlcpy(failure->api, api_names[worker->end->api], sizeof failure->api);
}

static _Noreturn void blame(struct worker *worker, enum status status, const char *what)
{
    require_greeting(worker, status, what, "could not start");
    struct outcome outcome = {status};
    struct failure *failure = &outcome.failure;
    if (worker->busy) {
        memcpy(failure->call, worker->progress->call.text, sizeof failure->call - 1);
        memcpy(failure->source, worker->progress->call.source, sizeof failure->source - 1);
    }
    const struct step *step = close_request(worker);
    name_culprit(failure, worker, step);
    strlcpy(failure->check, step ? op_name(step->op) : "no step", sizeof failure->check);
    strlcpy(failure->actual, what, sizeof failure->actual);
    if (!*failure->source)
        strlcpy(failure->source, from_root(SOURCE_LINE), sizeof failure->source);
    end_again(&outcome, "%s %s%s%s", worker_title(worker, step ? step->context : 0), what,
              step ? case_printf(" at the step \"%s\"", op_name(step->op)) : "",
              *failure->call ? case_printf(", in or after %s", called_function(failure->call))
                             : "");
}

static _Noreturn void blame_for_leaving(struct worker *worker)
{
    if (!worker_reap(worker, dying_seconds))
        blame(worker, STATUS_CRASH, "closed its socket");
    int status = worker->exit_status;
    if (WIFSIGNALED(status)) {
        worker->footprint.signal = WTERMSIG(status);
        worker->footprint.oom_killer = count_oom_kills() > worker->earlier_oom_kills;
        const char *name = sigabbrev_np(WTERMSIG(status));
        blame(worker, STATUS_CRASH,
              case_printf("was killed by SIG%s (%s)", name ? name : "RT",
                          strsignal(WTERMSIG(status))));
    }
    blame(worker, STATUS_CRASH, case_printf("exited with status %d", WEXITSTATUS(status)));
}

static _Noreturn void blame_for_message(struct worker *worker, enum ipc_result result)
{
    if (result == IPC_CLOSED)
        blame_for_leaving(worker);
    if (result == IPC_SYSTEM)
        suite_error("cannot talk to a worker: %s", ipc_describe(result));
    blame(worker, STATUS_CRASH, case_printf("sent nonsense (%s)", ipc_describe(result)));
}

void worker_ask(struct worker *worker, const struct ipc_message *request)
{
    worker->progress->step = 0;
    worker->progress->call.text[0] = worker->progress->call.source[0] = '\0';
    worker->busy = true;
    enum ipc_result result = ipc_send(worker->control, request);
    if (result != IPC_OK)
        blame_for_message(worker, result);
}

void worker_ask_batch(struct worker *worker, int mailbox)
{
    worker_ask(worker, &(struct ipc_message){MESSAGE_STEPS,
                                             worker->batch,
                                             worker->batch_size * sizeof(struct step),
                                             {mailbox},
                                             mailbox != -1});
}

/*
 * Sleeps until something happens, and returns whether `awaited` has spoken. Every log is drained,
 * so that no worker blocks on printing. The death of any worker of the case is blamed on that
 * worker, not on the one left waiting for it.
 */
static bool watch(struct worker *awaited, double seconds)
{
    struct pollfd watched[POOL_SIZE * 2];
    struct worker *owners[POOL_SIZE];
    size_t count = 0;
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        struct worker *worker = pool[slot];
        if (!worker || worker->reaped)
            continue;
        watched[count * 2] = (struct pollfd){worker->log.fd, POLLIN};
        watched[count * 2 + 1] =
            (struct pollfd){worker->taken ? worker->control : -1, worker == awaited ? POLLIN : 0};
        owners[count++] = worker;
    }
    if (poll(watched, count * 2, (int)(seconds * 1000) + 1) == -1 && errno != EINTR)
        suite_error("poll: %s", strerror(errno));

    bool spoke = false;
    for (size_t i = 0; i < count; i++) {
        if (watched[i * 2].revents)
            log_drain(&owners[i]->log);
        if (watched[i * 2 + 1].revents && owners[i] != awaited)
            blame_for_leaving(owners[i]);
        spoke |= watched[i * 2 + 1].revents != 0;
    }
    return spoke;
}

static void notice_exits(void)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (is_taken(pool[slot]) && !pool[slot]->reaped)
            worker_notice_exit(pool[slot]);
}

static void sample_if_tight(struct worker *worker)
{
    if (limits_are_tight(process_limits()))
        footprint_sample(&worker->footprint, worker->pid);
}

static void await_message(struct worker *worker)
{
    /* Naps are short so that each step of a batch gets the whole timeout. */
    double timeout = worker_settings()->timeout, deadline = awake_time() + timeout;
    uint32_t step = 0;
    while (!watch(worker, MIN(timeout, NAP_SECONDS))) {
        notice_exits();
        sample_if_tight(worker);
        uint32_t reached = worker->progress->step;
        if (reached > step && reached < worker->batch_size) {
            step = reached;
            deadline = awake_time() + timeout;
        }
        if (awake_time() >= deadline && !watch(worker, 0))
            blame(worker, STATUS_TIMEOUT, case_printf("hung for %g s", timeout));
    }
    sample_if_tight(worker);
}

/* Only the same device is bound to take a dma_buf. */
static void skip_if_another_device_refused(const struct worker *worker, const struct step *step,
                                           const char *reason)
{
    if (step->op != OP_IMPORT_MEMORY || step->duty == MUST_REFUSE ||
        handle_traits[step->memory.handle].match != MATCH_DEVICE)
        return;
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (is_taken(pool[slot]) && !ends_are_one_device(pool[slot]->end, worker->end))
            skip_case("%s takes no %s from another device: %s", end_title(worker->end),
                      handle_type_names[step->memory.handle], reason);
}

static void adopt_outcome(const struct worker *worker, const struct step *step,
                          const struct reply *reply)
{
    const struct outcome *outcome = &reply->outcome;
    if (outcome->status == STATUS_PASS) {
        if (outcome->reason[0])
            remark("%s", outcome->reason);
        return;
    }
    if (outcome->status == STATUS_SKIP)
        skip_case("%s", outcome->reason);

    const char *reason = outcome->reason;
    if (step && outcome->status == STATUS_FAIL && !outcome->suite_error)
        skip_if_another_device_refused(worker, step, reason);
    if (step)
        reason = case_printf("%s %s", worker_title(worker, step->context), reason);
    struct outcome adopted = *outcome;
    name_culprit(&adopted.failure, worker, step);
    if (step)
        apply_stake(&adopted.failure, &worker->stakes[step - worker->batch]);
    if (outcome->status != STATUS_WARN || reply->cut_short)
        end_again(&adopted, "%s", reason);
    advise("%s", reason);
}

static bool is_well_formed(const struct worker *worker, const struct reply *reply)
{
    const struct outcome *outcome = &reply->outcome;
    if (outcome->status >= STATUS_COUNT || !memchr(outcome->reason, '\0', sizeof outcome->reason) ||
        !failure_is_well_formed(&outcome->failure) || !is_boolean(&reply->cut_short))
        return false;
    /* Any other status ends the case, and nothing reads the answer. */
    if (outcome->status != STATUS_PASS && (outcome->status != STATUS_WARN || reply->cut_short))
        return true;
    return answer_is_well_formed(&reply->answer,
                                 worker->batch_size > 0
                                     ? step_kinds[worker->batch[worker->batch_size - 1].op].answer
                                     : ANSWER_NONE);
}

struct answer worker_await(struct worker *worker)
{
    await_message(worker);
    struct reply reply;
    enum ipc_result result =
        ipc_expect(worker->control, MESSAGE_REPLY, &reply, sizeof reply, NULL, 0);
    if (result != IPC_CLOSED)
        require_greeting(worker, STATUS_FAIL, "replied", "is an older handoff");
    if (result != IPC_OK)
        blame_for_message(worker, result);
    if (!is_well_formed(worker, &reply))
        blame(worker, STATUS_CRASH, "sent nonsense (a malformed reply)");

    adopt_outcome(worker, close_request(worker), &reply);
    return reply.answer;
}

static void ask_for_nothing(void *argument)
{
    struct worker *worker = argument;
    worker_ask_batch(worker, -1);
    for (double deadline = awake_time() + recovery_seconds; !watch(worker, NAP_SECONDS);)
        if (awake_time() >= deadline)
            blame(worker, STATUS_TIMEOUT, "hung while tidying up");
    worker_await(worker);
}

bool worker_has_recovered(struct worker *worker)
{
    return attempt(ask_for_nothing, worker, &(struct outcome){0});
}

void worker_retire(struct worker *worker)
{
    worker_hang_up(worker);
    if (!worker_reap(worker, worker_settings()->timeout))
        blame(worker, STATUS_TIMEOUT, "hung while exiting");
    if (worker->exit_status != 0)
        blame_for_leaving(worker);
}
