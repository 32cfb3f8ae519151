/* Processes: their beginning and end, and what they say of themselves. */
#include <string.h>

#include "orchestrator/script/model/parts.h"

struct model_process *process_of(struct model *m, struct party party)
{
    struct model_process *process = &m->processes[party.process];
    if (process->gone)
        refuse(m, FORMAT_RULE, "%s has ended", who(m, party.process));
    process->used = m->processes[process->host].used = true;
    need_queue(m, party);
    return process;
}

void require_api(struct model *m, const struct instruction *in, enum api api)
{
    enum api actual = process_of(m, in->who)->api;
    if (actual != api)
        refuse(m, FORMAT_RULE, "this %s needs %s, and %s is %s", verb_word(in->verb),
               api_titles[api], who(m, in->who.process), api_titles[actual]);
}

void model_process(struct model *m, const struct instruction *in)
{
    process_id id = in->who.process;
    bool named_consumer = strcmp(who(m, id), side_names[SIDE_CONSUMER]) == 0;
    struct model_process *process = &m->processes[id];
    process->api = in->api;
    process->side = in->side.made ? in->side.value : named_consumer ? SIDE_CONSUMER : SIDE_PRODUCER;
    process->host = id;
    process->habits = in->habits;
    if (in->api != API_VULKAN && !habits_are_default(&in->habits))
        refuse(m, FORMAT_RULE, "only a Vulkan process has habits, and %s is %s", who(m, id),
               api_titles[in->api]);
    need_device(m, id);
    need_habits(m, id);
}

void model_context(struct model *m, const struct instruction *in)
{
    if (in->other.process == in->who.process)
        refuse(m, FORMAT_RULE, "a context cannot be in itself");
    process_id id = process_of(m, in->other)->host;
    struct model_process *host = &m->processes[id], *context = &m->processes[in->who.process];
    if (host->has_second_context)
        refuse(m, FORMAT_RULE, "a process has at most %d contexts", CONTEXT_COUNT);
    host->has_second_context = true;
    context->api = host->api;
    context->side = host->side;
    context->habits = host->habits;
    context->host = id;
}

void model_require(struct model *m, const struct instruction *in)
{
    need_offer(m, in->who.process, in->kind.value, in->memory.handle, in->ability);
}

void end_process(struct model *m, struct party party)
{
    process_id host = process_of(m, party)->host;
    for (process_id id = 1; id <= m->script->process_count; id++) {
        struct model_process *process = &m->processes[id];
        if (process->host != host)
            continue;
        if (m->race.open && (m->race.slow.process == id || m->race.waiter.process == id))
            refuse(m, FORMAT_RULE, "%s cannot end during its race", who(m, id));
        for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
            if (!covers(&m->host, &process->queues[queue]))
                refuse(m, IN_USE, "%s ends with unfinished work, which others may depend on",
                       who(m, id));
        for (name_id name = 1; name < ID_COUNT; name++)
            if (process->objects[name].sort != SORT_ABSENT)
                drop_object(m, &process->objects[name], NULL);
        process->gone = true;
    }
}

void model_exit(struct model *m, const struct instruction *in)
{
    process_id host = process_of(m, in->who)->host;
    for (name_id name = 1; name <= m->script->name_count && in->leaving == AFTER_TEARDOWN; name++)
        for (process_id id = 1; id <= m->script->process_count; id++)
            if (m->processes[id].host == host && has_acquired(m, id, name))
                refuse(m, OWNERSHIP, "%s tears %s down without releasing it", who(m, id),
                       what(m, name));
    m->processes[host].runs_exit_handlers = in->leaving != AS_A_WORKER;
    end_process(m, in->who);
}

void model_kill(struct model *m, const struct instruction *in)
{
    end_process(m, in->who);
}

void model_expect_identity(struct model *m, const struct instruction *in)
{
    if (process_of(m, in->who)->host == process_of(m, in->other)->host)
        refuse(m, FORMAT_RULE, "expect-identity compares two processes");
}

void model_expect_unoffered(struct model *m, const struct instruction *in)
{
    if (handle_carries(in->memory.handle, in->kind.value))
        refuse(m, FORMAT_RULE, "a driver may offer %s for a %s",
               handle_type_names[in->memory.handle], object_kind_names[in->kind.value]);
}

void model_expect_query_refusals(struct model *m, const struct instruction *in)
{
    require_api(m, in, API_VULKAN);
}

void model_note_usage(struct model *m, const struct instruction *in)
{
    require_api(m, in, API_VULKAN);
    m->processes[in->who.process].noted_usage = true;
}

void model_expect_usage(struct model *m, const struct instruction *in)
{
    if (!process_of(m, in->who)->noted_usage)
        refuse(m, FORMAT_RULE, "expect-usage follows a note-usage by %s", who(m, in->who.process));
    m->expected.object = *object_of(m, in->who.process, in->names[0], BIT(SORT_MEMORY));
}
