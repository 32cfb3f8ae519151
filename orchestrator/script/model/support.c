/* What the ends cannot do. The script stays valid, and its case skips. */
#include <stdarg.h>
#include <stdio.h>

#include "orchestrator/script/model/parts.h"

/* NULL if the question is not being asked, or has its answer already. */
static const struct end *end_in_question(const struct model *m, process_id process)
{
    if (!m->find_end || m->unsupported[0])
        return NULL;
    return m->find_end(m->processes[process].side, m->processes[process].api);
}

static PRINTF_LIKE(2, 3) void unsupported(struct model *m, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(m->unsupported, sizeof m->unsupported, format, arguments);
    va_end(arguments);
}

void need_device(struct model *m, process_id process)
{
    const struct end *end = end_in_question(m, process);
    if (end && !end->device)
        unsupported(m, "%s", end->absence);
}

void need_queue(struct model *m, struct party party)
{
    const struct end *end =
        party.queue == QUEUE_OUT_OF_ORDER ? end_in_question(m, party.process) : NULL;
    if (end && end->api == API_OPENCL && !end_has(end, "queue.out_of_order"))
        unsupported(m, "%s does not advertise out-of-order queues", end_title(end));
}

static void need_capability(struct model *m, process_id process, const char *capability,
                            const char *title)
{
    const struct end *end = end_in_question(m, process);
    if (end && !end_has(end, capability))
        unsupported(m, "%s does not advertise %s", end_title(end), title);
}

void need_habits(struct model *m, process_id process)
{
    const struct habits *habits = &m->processes[process].habits;
    if (habits->submit == FORM_2 || habits->barrier == FORM_2)
        need_capability(m, process, "synchronization2", "VK_KHR_synchronization2");
    if (habits->rendering == RENDERING_DYNAMIC)
        need_capability(m, process, "dynamic_rendering", "VK_KHR_dynamic_rendering");
    if (habits->family == FAMILY_COMPUTE)
        need_capability(m, process, "family.compute", "a compute-only queue family");
    if (habits->family == FAMILY_TRANSFER)
        need_capability(m, process, "family.transfer", "a transfer-only queue family");
}

void need_route(struct model *m, process_id process, enum route route)
{
    const struct model_process *user = &m->processes[process];
    if (user->api == API_VULKAN && user->habits.family == FAMILY_GRAPHICS &&
        route_traits[route].family == FAMILY_GRAPHICS)
        need_capability(m, process, "family.graphics", "a graphics queue family");
}

void need_offer(struct model *m, process_id process, enum object_kind kind, enum handle_type handle,
                enum ability ability)
{
    const struct end *end = end_in_question(m, process);
    if (end && !end_offers(end, kind, handle, ability_names[ability]))
        unsupported(m, "%s does not advertise %s of %s by %s", end_title(end),
                    ability_names[ability], object_kind_names[kind], handle_type_names[handle]);
}

void need_sharing(struct model *m, process_id one, process_id other, enum handle_type handle)
{
    const struct end *end = end_in_question(m, one);
    const char *why = end ? why_ends_cannot_share(end, end_in_question(m, other), handle) : NULL;
    if (why)
        unsupported(m, "%s", why);
}
