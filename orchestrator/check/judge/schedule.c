/*
 * When a command is judged: once all that it follows has been. A wait may be submitted before its
 * signal, so this is not always the order of arrival.
 */
#include <inttypes.h>
#include <math.h>

#include "orchestrator/check/judge/state.h"

static bool is_host_wait(const struct command *command)
{
    return command->opening.flags & COMMAND_HOST_WAIT;
}

static bool queues_allow(const struct judge *judge, const struct command *command)
{
    bool all = command->opening.flags & COMMAND_AFTER_ALL;
    const struct queue *queue = command->queue;
    if (queue)
        return queue->barred_round != judge->round && (!all || queue->busy_round != judge->round);
    if (all)
        LIST_FOREACH (queue, &judge->queues, link)
            if (queue->party == command->party && queue->busy_round == judge->round)
                return false;
    return true;
}

static bool waits_allow(struct command *command)
{
    bool all = true, any = false;
    FOR_EACH (step, command->steps) {
        if (step->event.kind != EVENT_WAIT && step->event.kind != EVENT_AFTER)
            continue;
        bool over = match_wait(step) && (step->excused || step->point->reached);
        all &= over;
        any |= over;
    }
    return all || (any && command->opening.flags & COMMAND_ANY);
}

static void leave_over(const struct judge *judge, const struct command *command)
{
    unsigned flags = command->opening.flags;
    if (!command->queue || is_host_wait(command))
        return;
    command->queue->busy_round = judge->round;
    if (!(flags & COMMAND_OUT_OF_ORDER) || flags & COMMAND_BEFORE_ALL)
        command->queue->barred_round = judge->round;
}

static void execute(struct judge *judge, struct command *command)
{
    TAILQ_REMOVE(&judge->pending, command, link);
    command_execute(judge, command);
    if (is_host_wait(command) && !command->returned && !(command->opening.flags & COMMAND_POLL)) {
        APPEND(judge->host_waits, command);
        return;
    }
    if (command->returned)
        host_awaited(command->process, &command->done->past, command->returned);
    command_free(command);
}

/* The earliest wait that a host has seen end, and that the judge cannot yet account for. */
static const struct command *first_unexplained(const struct judge *judge)
{
    const struct command *command, *first = NULL;
    TAILQ_FOREACH (command, &judge->pending, link)
        if (command->returned && (!first || command->returned < first->returned))
            first = command;
    return first;
}

/* A command that began after such a wait must not be judged without what the wait brought. */
static bool run_round(struct judge *judge)
{
    const struct command *unexplained = first_unexplained(judge);
    double horizon = unexplained ? unexplained->returned : INFINITY;
    bool progress = false;
    judge->round++;
    for (struct command *command = TAILQ_FIRST(&judge->pending), *next; command; command = next) {
        next = TAILQ_NEXT(command, link);
        if (waits_allow(command) && queues_allow(judge, command) &&
            !(command->opening.flags & COMMAND_HELD) &&
            (command->opening.time <= horizon || is_host_wait(command))) {
            execute(judge, command);
            progress = true;
        } else {
            leave_over(judge, command);
        }
    }
    return progress;
}

void schedule_run(struct judge *judge)
{
    while (run_round(judge))
        continue;
}

void schedule_open(struct judge *judge, const struct process *process, const struct event *event)
{
    struct command *command;
    TAILQ_FOREACH (command, &judge->pending, link) {
        if (command->process == process && command->opening.resource == event->object &&
            command->opening.flags & COMMAND_HELD) {
            command->opening.flags &= ~COMMAND_HELD;
            command->opening.time = event->time;
        }
    }
    schedule_run(judge);
}

static bool is_open_wait(const struct command *command, const struct process *process, uint64_t id)
{
    return command->process == process && is_host_wait(command) && !command->returned &&
           command->opening.resource == id;
}

void schedule_return(struct judge *judge, const struct process *process, const struct event *event)
{
    for (size_t i = 0; i < judge->host_waits.count; i++) {
        struct command *wait = judge->host_waits.items[i];
        if (!is_open_wait(wait, process, event->object))
            continue;
        if (event->value)
            host_awaited(wait->process, &wait->done->past, event->time);
        REMOVE_AT(judge->host_waits, i);
        command_free(wait);
        return;
    }
    struct command *wait;
    TAILQ_FOREACH (wait, &judge->pending, link)
        if (is_open_wait(wait, process, event->object))
            break;
    if (wait && event->value) {
        wait->returned = event->time;
        judge_catch_up(judge, 0);
    } else if (wait) {
        TAILQ_REMOVE(&judge->pending, wait, link);
        command_free(wait);
    }
}

void schedule_abandon(struct judge *judge, const struct process *process)
{
    command_free(process->arriving);
    for (size_t i = judge->host_waits.count; i-- > 0;) {
        if (judge->host_waits.items[i]->process == process) {
            command_free(judge->host_waits.items[i]);
            REMOVE_AT(judge->host_waits, i);
        }
    }
    for (struct command *command = TAILQ_FIRST(&judge->pending), *next; command; command = next) {
        next = TAILQ_NEXT(command, link);
        if (command->process == process) {
            TAILQ_REMOVE(&judge->pending, command, link);
            command_free(command);
        }
    }
}

static bool holds_back(const struct command *earlier, const struct command *command)
{
    unsigned flags = earlier->opening.flags;
    bool all = command->opening.flags & COMMAND_AFTER_ALL;
    if (!earlier->queue || is_host_wait(earlier))
        return false;
    if (!command->queue)
        return all && earlier->party == command->party;
    return earlier->queue == command->queue &&
           (all || !(flags & COMMAND_OUT_OF_ORDER) || flags & COMMAND_BEFORE_ALL);
}

static bool will_end(const struct command *command, const struct step *wait)
{
    FOR_EACH (step, command->steps) {
        if (step->event.kind != EVENT_SIGNAL || !wait->object)
            continue;
        if (wait->point ? step->point == wait->point
                        : step->object->payload == wait->object->payload &&
                              step->event.value >= wait->event.value)
            return true;
    }
    return command->done == wait->point;
}

static struct step *first_open_wait(const struct command *command)
{
    FOR_EACH (step, command->steps)
        if ((step->event.kind == EVENT_WAIT || step->event.kind == EVENT_AFTER) && !step->excused &&
            !(step->point && step->point->reached))
            return step;
    return NULL;
}

/*
 * The wait at the root of what holds a command back: no command will end it, or it is part of a
 * cycle. NULL if the root is something that the host has yet to open.
 */
static struct step *root_of(const struct judge *judge, const struct command *command)
{
    enum {
        LONGEST_CHAIN = 1000
    };
    struct step *wait = NULL;
    for (int length = 0; length < LONGEST_CHAIN; length++) {
        const struct command *other;
        TAILQ_FOREACH (other, &judge->pending, link)
            if (other == command || holds_back(other, command))
                break;
        if (other == command) {
            struct step *open = first_open_wait(command);
            if (!open)
                return NULL;
            if (open->object || !wait)
                wait = open;
            TAILQ_FOREACH (other, &judge->pending, link)
                if (will_end(other, open))
                    break;
            if (!other)
                return open;
        }
        command = other;
    }
    return wait;
}

static void report_unmet(struct judge *judge, const struct step *wait, struct deed host,
                         const char *outcome)
{
    struct finding finding = {NEVER_SIGNALED, {wait->deed}};
    if (host.site != wait->deed.site)
        finding.deeds[1] = host;
    char value[32] = "a signal";
    if (wait->object->payload->description.kind == SHARED_TIMELINE)
        snprintf(value, sizeof value, "the value %" PRIu64, wait->event.value);
    PHRASE(finding.what, "waits for %s that %s, and %s", value,
           wait->point ? "can never execute" : "nothing has submitted", outcome);
    PHRASE(finding.missing, "%s",
           wait->point
               ? "a signal that is not held back by this wait, or by a process that has ended"
               : "a signal for this wait");
    ledger_add(judge->ledger, finding);
}

static struct deed host_deed(const struct command *wait)
{
    return deed_of(wait->process, "host wait", wait->opening.site, NULL, 0);
}

static void forget_polls(struct judge *judge, double before)
{
    for (struct command *command = TAILQ_FIRST(&judge->pending), *next; command; command = next) {
        next = TAILQ_NEXT(command, link);
        if (command->opening.flags & COMMAND_POLL && command->opening.time < before) {
            TAILQ_REMOVE(&judge->pending, command, link);
            command_free(command);
        }
    }
}

void judge_catch_up(struct judge *judge, double time)
{
    forget_polls(judge, time);
    for (const struct command *wait; (wait = first_unexplained(judge)); schedule_run(judge)) {
        struct step *root = root_of(judge, wait);
        const struct payload *payload = root && root->object ? root->object->payload : NULL;
        bool unseen = payload && has_unseen_side(payload);
        if (!unseen && wait->returned > time)
            return;
        if (unseen)
            ledger_note_unseen(judge->ledger,
                               "signals that came from outside the followed processes");
        else if (payload && !payload->bereaved && !root->point &&
                 !(root->event.flags & WAIT_FOLLOWS_SIGNAL && root->unmet))
            report_unmet(judge, root, host_deed(wait), "the driver let it pass");
        if (root) {
            withdraw_wait(root);
            root->excused = true;
        } else {
            execute(judge, (struct command *)wait);
        }
    }
}

bool judge_is_stuck(struct judge *judge, double time)
{
    const struct command *wait;
    if (judge->last_shared_signal > time)
        return false;
    TAILQ_FOREACH (wait, &judge->pending, link) {
        const struct step *root =
            is_host_wait(wait) && !wait->returned ? root_of(judge, wait) : NULL;
        /* A poll of what has not even been submitted is how programs look for work. */
        if (wait->opening.flags & COMMAND_POLL && root == wait->steps.items)
            continue;
        if (root && root->object && root->event.time <= time &&
            !has_unseen_side(root->object->payload)) {
            report_unmet(judge, root, host_deed(wait), "the program is stuck");
            return true;
        }
    }
    return false;
}
