/*
 * The rule that wrong data or a lost race breaks. Where the two sides have different drivers either
 * may be at fault: data is laid on OpenCL's rule, and order on the waiter's.
 */
#include "orchestrator/script/model/parts.h"

static bool exporter_keeps_it(const struct model *m, uint16_t payload)
{
    const struct model_process *exporter = &m->processes[m->memories[payload].exporter];
    for (size_t name = 0; name < ID_COUNT && !exporter->gone; name++)
        if (exporter->objects[name].sort == SORT_MEMORY &&
            exporter->objects[name].payload == payload)
            return true;
    return false;
}

static struct stake stake_of_path(const struct model *m, process_id reader)
{
    const struct object *object = &m->expected.object;
    process_id writer = m->expected.contents->changer;
    bool into_opencl = m->processes[reader].api == API_OPENCL;
    bool from_opencl = writer && m->processes[writer].api == API_OPENCL;
    bool image = object->kind == OBJECT_IMAGE;
    bool orphaned = !exporter_keeps_it(m, object->payload);
    if (!into_opencl && !from_opencl && route_has(m->expected.contents->route, VULKAN_ONLY))
        return (struct stake){"VK-HABIT-06"};
    if (!into_opencl && !from_opencl)
        return (struct stake){orphaned ? "VK-XMEM-05" : "VK-XMEM-08", image ? "VK-XMEM-09" : NULL};

    struct stake stake = {into_opencl ? "CL-XMEM-03" : "CL-XMEM-04", image ? "CL-XMEM-19" : NULL};
    if (into_opencl && object->whole)
        stake.rule = "CL-XMEM-17";
    else if (into_opencl && orphaned)
        stake.rule = "CL-XMEM-06";
    else if (writer == reader && !object->whole)
        stake.rule = "CL-XMEM-16";
    return stake;
}

const char *rule_of_access(const struct model *m, process_id process)
{
    bool shared = m->memories[m->expected.object.payload].shared;
    return shared && m->processes[process].api == API_OPENCL ? "CL-XMEM-16" : NULL;
}

struct stake stake_of_read(const struct model *m, process_id reader)
{
    if (!m->memories[m->expected.object.payload].shared)
        return (struct stake){0};
    struct stake stake = stake_of_path(m, reader);
    stake.access_rule = rule_of_access(m, reader);
    if (m->expected.reads_stalled_write)
        stake.order_rule = m->race.rule;
    return stake;
}

const char *rule_of_wait(const struct model *m, const struct instruction *in)
{
    const struct model_process *process = &m->processes[in->who.process];
    const struct object *awaited = &process->objects[in->names[0]];
    bool opencl = process->api == API_OPENCL;
    /* With no wait of its own, the waiter relies on the other side's release having completed. */
    if (m->race.on_host && in->who.process == m->race.slow.process)
        return opencl ? "CL-XMEM-04" : "VK-XMEM-08";
    if (opencl)
        return "CL-SEM-08";
    if (awaited->kind == OBJECT_FENCE)
        return handle_is_copy(awaited->handle) ? "VK-XFENCE-04" : "VK-XFENCE-03";
    return awaited->kind == OBJECT_TIMELINE ? "VK-XSEM-13" : "VK-XSEM-10";
}
