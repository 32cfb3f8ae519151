#include <math.h>
#include <sys/param.h>

#include "orchestrator/ends/end.h"
#include "orchestrator/ends/shortage.h"
#include "orchestrator/script/verbs/draft.h"

static struct process *name_process(struct builder *b, const struct end *end, const char *stem)
{
    struct script *script = b->draft->script;
    const char *name = stem;
    for (unsigned number = 2; find_process(script, name); number++)
        name = case_printf("%s%u", stem, number);
    process_id id = add_process_name(script, name);
    if (!id)
        suite_error("a script may have at most %d processes and contexts", PROCESS_LIMIT);
    struct process *process = case_alloc(sizeof *process);
    *process = (struct process){b, {id}, end->api, end};
    return process;
}

static struct process *add_process_on(struct builder *b, const struct end *end, const char *name)
{
    struct process *process = name_process(b, end, name);
    emit(b, (struct instruction){DO_PROCESS, .who = process->party, .api = process->api});
    return process;
}

struct process *add_process(struct builder *b, enum api api, const char *name)
{
    return add_process_on(b, end_of(SIDE_PRODUCER, api), name);
}

void give_habits(struct process *process, struct habits habits)
{
    const struct draft *draft = process->builder->draft;
    if (process->builder->live)
        suite_error("a live script has declared its processes already");
    for (size_t i = 0; i < draft->declarations && process->api == API_VULKAN; i++) {
        struct instruction *line = &draft->script->instructions[i];
        if (line->verb == DO_PROCESS && line->who.process == process->party.process)
            line->habits = habits;
    }
}

struct process *second_context(struct process *process, const char *name)
{
    struct process *second = name_process(process->builder, process->end, name);
    emit(process->builder,
         (struct instruction){DO_CONTEXT, .who = second->party, .other = {process->party.process}});
    return second;
}

void declare_sides(struct builder *b)
{
    const struct test_case *test = b->test;
    const char *consumer = side_names[SIDE_CONSUMER];
    b->producer = add_process(b, test->producer, side_names[SIDE_PRODUCER]);
    if (test->arrangement == CROSS_CONTEXT)
        b->consumer = second_context(b->producer, consumer);
    else if (!test->scenario->alone)
        b->consumer = add_process_on(b, end_of(SIDE_CONSUMER, test->consumer), consumer);
}

struct process *on_queue(struct process *process, enum queue queue)
{
    struct process *twin = case_alloc(sizeof *twin);
    *twin = *process;
    twin->party.queue = process->api == API_OPENCL ? queue : QUEUE_MAIN;
    return twin;
}

bool same_context(const struct process *one, const struct process *other)
{
    return one->party.process == other->party.process;
}

bool offers(const struct process *process, enum object_kind kind, enum handle_type handle,
            enum ability ability)
{
    return end_offers(process->end, kind, handle, ability_names[ability]);
}

void require_offer(struct process *process, enum object_kind kind, enum handle_type handle,
                   enum ability ability)
{
    emit(process->builder,
         (struct instruction){DO_REQUIRE, .who = process->party, .ability = ability,
                              .kind = chosen(kind), .memory.handle = handle});
}

static struct process *third_exporter(struct builder *b, enum object_kind kind,
                                      enum handle_type handle)
{
    struct process **third = &b->draft->third_exporter;
    enum api api = !end_offers(end_of(SIDE_PRODUCER, API_VULKAN), kind, handle, "export") &&
                           end_offers(end_of(SIDE_PRODUCER, API_OPENCL), kind, handle, "export")
                       ? API_OPENCL
                       : API_VULKAN;
    if (!*third || (*third)->api != api || b->draft->gone[(*third)->party.process])
        *third = add_process(b, api, "exporter");
    return *third;
}

struct process *choose_exporter(struct process *producer, struct process *consumer,
                                enum object_kind kind, enum handle_type handle)
{
    const struct test_case *test = producer->builder->test;
    enum arrangement wish = kind == test->scenario->object ? test->arrangement : ANY_EXPORTER;
    if (handle_is_copy(handle) || wish == PRODUCER_EXPORTS)
        return producer;
    if (wish == CONSUMER_EXPORTS)
        return consumer;
    if (wish != THIRD_EXPORTS && offers(producer, kind, handle, ABILITY_EXPORT))
        return producer;
    if (wish != THIRD_EXPORTS && offers(consumer, kind, handle, ABILITY_EXPORT))
        return consumer;
    return third_exporter(producer->builder, kind, handle);
}

void tell(struct process *process, enum verb verb)
{
    emit(process->builder, (struct instruction){verb, .who = process->party});
}

void finish(struct process *process)
{
    struct spent_imports *spent = &process->builder->draft->spent[process->party.process];
    tell(process, DO_FINISH);
    while (spent->count > 0) {
        emit_on(DO_DESTROY, process, spent->names[--spent->count]);
        return_name(process->builder, spent->names[spent->count]);
    }
}

void destroy_when_idle(struct process *process, name_id name)
{
    struct spent_imports *spent = &process->builder->draft->spent[process->party.process];
    spent->process = process;
    spent->names[spent->count++] = name;
    /* Each may hold a few descriptors, and the driver needs most of the limit for itself. */
    if (spent->count >= MIN(MOST_SPENT, process_limits()->descriptors / 16))
        finish(process);
}

void follow(struct process *follower, struct process *leader)
{
    emit(follower->builder,
         (struct instruction){DO_FOLLOW, .who = follower->party, .other = leader->party});
}

void slow_down(struct process *process, double seconds)
{
    emit(process->builder, (struct instruction){DO_STALL, .who = process->party,
                                                .nanoseconds = llround(seconds * 1e9)});
}

static void race(struct process *slow, struct process *waiter, bool on_host)
{
    emit(slow->builder, (struct instruction){
                            DO_RACE, .who = slow->party, .other = waiter->party, .on_host = on_host,
                            .route = reads_any_memory(waiter->reads) ? waiter->reads : BY_KERNEL});
}

void start_race(struct process *slow, struct process *waiter)
{
    race(slow, waiter, false);
}

void start_race_on_host(struct process *slow, struct process *waiter)
{
    race(slow, waiter, true);
}

void expect_held_back(struct process *waiter)
{
    tell(waiter, DO_EXPECT_HELD);
}

void exit_process(struct process *process, enum leaving leaving)
{
    process->builder->draft->gone[process->party.process] = true;
    emit(process->builder,
         (struct instruction){DO_EXIT, .who = process->party, .leaving = leaving});
}

void kill_process(struct process *process)
{
    process->builder->draft->gone[process->party.process] = true;
    tell(process, DO_KILL);
}
