/* Putting a command together from its events, and what it does once its turn has come. */
#include "orchestrator/check/judge/state.h"
#include "shared/catalogue/check.h"

struct named_point {
    uint64_t id;
    struct point *point;
};

void event_drop(void *event)
{
    point_drop(((struct named_point *)event)->point);
    free(event);
}

void queue_drop(void *record)
{
    struct queue *queue = record;
    if (--queue->references > 0)
        return;
    LIST_REMOVE(queue, link);
    past_clear(&queue->past);
    past_clear(&queue->finished);
    point_drop(queue->latest_signal);
    free(queue);
}

static uint64_t party_of(struct judge *judge, struct process *process, uint64_t id)
{
    struct party {
        uint64_t id, number;
    } *party = table_find(&process->parties, id);
    if (!party) {
        party = must_alloc(sizeof *party);
        *party = (struct party){id, ++judge->counter};
        table_add(&process->parties, party);
    }
    return party->number;
}

static struct queue *keep_queue(struct judge *judge, struct process *process, uint64_t id,
                                uint64_t party)
{
    struct queue *queue = table_find(&process->queues, id);
    if (!queue) {
        queue = must_alloc(sizeof *queue);
        *queue = (struct queue){id, .references = 1, .number = ++judge->counter, .party = party};
        LIST_INSERT_HEAD(&judge->queues, queue, link);
        table_add(&process->queues, queue);
    }
    queue->references++;
    return queue;
}

void command_free(struct command *command)
{
    if (!command)
        return;
    FOR_EACH (step, command->steps) {
        withdraw_wait(step);
        point_drop(step->point);
        if (step->object)
            object_drop(step->object);
    }
    if (command->queue)
        queue_drop(command->queue);
    point_drop(command->done);
    free(command->steps.items);
    free(command);
}

void command_begin(struct judge *judge, struct process *process, const struct event *event)
{
    command_free(process->arriving);
    struct command *command = process->arriving = must_alloc(sizeof *command);
    *command = (struct command){.opening = *event,
                                .process = process,
                                .party = party_of(judge, process, event->value),
                                .done = point_new()};
    if (event->object)
        command->queue = keep_queue(judge, process, event->object, command->party);
}

static const char *verb_of(enum event_kind kind)
{
    switch (kind) {
    case EVENT_WAIT:
        return "wait";
    case EVENT_SIGNAL:
        return "signal";
    case EVENT_USE:
        return "use";
    case EVENT_ACQUIRE:
        return "acquire";
    case EVENT_RELEASE:
        return "release";
    default:
        return NULL;
    }
}

void command_add_step(struct judge *judge, struct process *process, const struct event *event)
{
    struct command *command = process->arriving;
    if (!command)
        return;
    struct step step = {*event};
    step.event.time = command->opening.time;
    if (event->kind == EVENT_AFTER) {
        const struct named_point *earlier = table_find(&process->events, event->object);
        step.point = earlier ? point_keep(earlier->point) : NULL;
        step.excused = !earlier;
    } else if (event->kind != EVENT_BARRIER) {
        step.object = table_find(&process->objects, event->object);
        if (!verb_of(event->kind) || !step.object || !step.object->payload)
            return;
        step.object->references++;
        step.deed = deed_of(process, verb_of(event->kind),
                            event->site ? event->site : command->opening.site, step.object,
                            event->resource);
    }
    if (event->kind == EVENT_WAIT)
        submit_wait(judge, &step);
    if (event->kind == EVENT_SIGNAL)
        submit_signal(judge, command, &step);
    APPEND(command->steps, step);
}

void command_submit(struct judge *judge, struct process *process)
{
    struct command *command = process->arriving;
    if (!command)
        return;
    process->arriving = NULL;
    if (command->opening.resource && !(command->opening.flags & COMMAND_HOST_WAIT)) {
        struct named_point *event = table_take(&process->events, command->opening.resource);
        if (event)
            event_drop(event);
        event = must_alloc(sizeof *event);
        *event = (struct named_point){command->opening.resource, point_keep(command->done)};
        table_add(&process->events, event);
    }
    TAILQ_INSERT_TAIL(&judge->pending, command, link);
    schedule_run(judge);
}

static void join_all(struct past *past, const struct past *other)
{
    past_join(past, other, EVERY_STAGE, EVERY_STAGE);
}

static void follow_host(const struct command *command, struct past *past)
{
    join_all(past, &command->process->private_past);
    past_advance(past, command->opening.time);
}

static void follow_queues(const struct judge *judge, const struct command *command,
                          struct past *past)
{
    bool all = command->opening.flags & COMMAND_AFTER_ALL;
    const struct queue *queue = command->queue;
    if (queue) {
        join_all(past, &queue->past);
        if (all)
            join_all(past, &queue->finished);
    } else if (all) {
        LIST_FOREACH (queue, &judge->queues, link)
            if (queue->party == command->party)
                join_all(past, &queue->past);
    }
}

static void execute_wait(struct judge *judge, const struct command *command,
                         const struct step *step, struct past *past, uint32_t stages)
{
    if (step->excused)
        follow_everything(judge, past, stages);
    if (!step->point)
        return;
    past_join(past, &step->point->past, EVERY_STAGE, stages);
    if (step->event.kind != EVENT_WAIT || !command->queue ||
        command->opening.flags & COMMAND_HOST_WAIT)
        return;
    judge->ledger->followed.waits++;
    if (step->point->party != command->party) {
        point_drop(command->queue->latest_signal);
        command->queue->latest_signal = point_keep(step->point);
    }
}

static void execute_steps(struct judge *judge, const struct command *command, struct past *past,
                          bool staged)
{
    FOR_EACH (step, command->steps) {
        uint32_t before = staged ? step->event.before : EVERY_STAGE;
        uint32_t after = staged ? step->event.after : EVERY_STAGE;
        if (step->event.kind == EVENT_AFTER || step->event.kind == EVENT_WAIT) {
            execute_wait(judge, command, step, past, after);
        } else if (step->event.kind == EVENT_BARRIER) {
            past_join(past, past, before, after);
        } else if (step->event.kind == EVENT_SIGNAL) {
            past_join(&step->point->past, past, before, EVERY_STAGE);
            reach_signal(judge, command, step, past);
            if (step->event.flags & SIGNAL_IS_AWAITED)
                host_awaited(command->process, &step->point->past, command->opening.time);
        } else {
            judge_access(judge, command, step, past);
        }
    }
}

void command_execute(struct judge *judge, struct command *command)
{
    unsigned flags = command->opening.flags;
    struct queue *queue = flags & COMMAND_HOST_WAIT ? NULL : command->queue;
    judge->ledger->followed.commands += queue != NULL;
    command->done->reached = true;
    if (queue && flags & COMMAND_PIPELINED) {
        follow_host(command, &queue->past);
        execute_steps(judge, command, &queue->past, true);
        return;
    }

    struct past *past = &command->done->past;
    follow_queues(judge, command, past);
    follow_host(command, past);
    execute_steps(judge, command, past, false);
    if (!queue)
        return;
    struct past *later = flags & COMMAND_OUT_OF_ORDER && !(flags & COMMAND_BEFORE_ALL)
                             ? &queue->finished
                             : &queue->past;
    join_all(later, past);
    past_advance(later, 0);
}
