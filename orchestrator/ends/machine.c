#include "orchestrator/ends/machine.h"

#include <stdlib.h>
#include <string.h>

#include "orchestrator/ends/device.h"
#include "orchestrator/ends/drivers.h"
#include "orchestrator/ends/icd.h"
#include "orchestrator/ends/layers.h"
#include "orchestrator/ends/pocl_cache.h"
#include "orchestrator/ends/pool.h"
#include "orchestrator/ends/requirements.h"
#include "shared/printing.h"
#include "shared/text.h"

static bool same_text(const char *one, const char *other)
{
    return one && other ? strcmp(one, other) == 0 : one == other;
}

/* Sides that start alike see the same devices, and so share their probes. */
static void lay_out_ends(struct machine *machine)
{
    const struct launcher *launchers = machine->settings.launchers;
    bool alike = same_text(launchers[SIDE_PRODUCER].wrap, launchers[SIDE_CONSUMER].wrap) &&
                 same_text(launchers[SIDE_PRODUCER].program, launchers[SIDE_CONSUMER].program);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (enum api api = 0; api < API_COUNT; api++) {
            struct end *end = machine->ends.of[side][api] = &machine->stored_ends[side][api];
            *end = (struct end){api, BIT(side), launchers[side],
                                &machine->stored_probes[alike ? SIDE_PRODUCER : side][api]};
        }
    }
}

/* One end for each probe. */
static struct end_list ends_to_probe(const struct machine *machine)
{
    struct end_list list = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (enum api api = 0; api < API_COUNT; api++)
            if (machine->ends.of[side][api]->probe == &machine->stored_probes[side][api])
                list.items[list.count++] = machine->ends.of[side][api];
    return list;
}

/* The Vulkan loader says why a driver did not load only when it is asked to. */
static void probe_with_loader_errors(const struct machine *machine)
{
    bool users = getenv("VK_LOADER_DEBUG") != NULL;
    setenv("VK_LOADER_DEBUG", "error", false);
    struct end_list ends = ends_to_probe(machine);
    probe_devices(ends.items, ends.count);
    if (!users)
        unsetenv("VK_LOADER_DEBUG");
}

static void add_icd_load_errors(struct probe *probe)
{
    char *errors = icd_load_errors();
    char *log = format_text("%s%s", errors, probe->log);
    free(errors);
    free(probe->log);
    probe->log = log;
}

static void check_pocl_cache(struct probe *probe)
{
    if (json_array_size(probe->devices) > 0 || is_failure(probe->outcome.status) ||
        probe->obstacle || !icd_lists("pocl"))
        return;
    const char *trouble = pocl_cache_trouble();
    if (trouble)
        probe->obstacle = format_text("%s", trouble);
}

/* What this process sees of OpenCL says nothing about a worker with another command. */
static void look_for_opencl_trouble(struct machine *machine)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct end *end = machine->ends.of[side][API_OPENCL];
        if (!launcher_is_plain(&end->launcher))
            continue;
        check_pocl_cache(end->probe);
        if (machine->pairings[side] != PAIRING_BY_UUID)
            add_icd_load_errors(end->probe);
        return;
    }
}

static void choose_side(struct machine *machine, enum side side)
{
    struct end *const *ends = machine->ends.of[side];
    json_t *offered[API_COUNT];
    const json_t *chosen[API_COUNT];
    for (enum api api = 0; api < API_COUNT; api++)
        offered[api] = ends[api]->probe->devices;
    machine->pairings[side] = choose_devices(offered, &machine->settings, side, chosen);
    for (enum api api = 0; api < API_COUNT; api++) {
        ends[api]->device = chosen[api];
        ends[api]->forced = machine->pairings[side] == PAIRING_FORCED;
    }
}

static void merge_like_ends(struct machine *machine)
{
    for (enum api api = 0; api < API_COUNT; api++) {
        struct end *producer = machine->ends.of[SIDE_PRODUCER][api];
        struct end **consumer = &machine->ends.of[SIDE_CONSUMER][api];
        if (producer->probe != (*consumer)->probe || producer->device != (*consumer)->device)
            continue;
        producer->sides |= (*consumer)->sides;
        producer->forced |= (*consumer)->forced;
        *consumer = producer;
    }
}

/* The user may have loaded a layer without a flag, and results must still say so. */
static void note_loaded_layers(struct machine *machine, const struct end *end)
{
    machine->emulated |= end_is_emulated(end);
    if (device_flag(end->device, "faults") && getenv(FAULT_VARIABLE))
        machine->fault = fault_find(getenv(FAULT_VARIABLE));
}

void machine_open(struct machine *machine, const struct machine_settings *settings)
{
    *machine = (struct machine){*settings};
    require_programs(settings);
    /* A worker of another program does this for itself, too late to say that a layer is missing. */
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (settings->launchers[side].program)
            select_layers(settings, settings->launchers[side].program);
    select_layers(settings, NULL);

    lay_out_ends(machine);
    machine_use(machine);
    probe_with_loader_errors(machine);
    require_workers_start(machine);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        choose_side(machine, side);
    merge_like_ends(machine);

    look_for_opencl_trouble(machine);
    struct end_list ends = machine_ends(machine);
    for (struct end **end = ends.items; *end; end++) {
        if (!(*end)->device)
            (*end)->absence = explain_absence(*end);
        note_loaded_layers(machine, *end);
    }
    require_layers(machine);
}

void machine_use(const struct machine *machine)
{
    use_ends(&machine->ends);
    pool_configure(&machine->settings);
}

void machine_close(struct machine *machine)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (enum api api = 0; api < API_COUNT; api++) {
            probe_free(&machine->stored_probes[side][api]);
            free(machine->stored_ends[side][api].absence);
        }
    }
}

struct end_list machine_ends(const struct machine *machine)
{
    struct end_list list = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (enum api api = 0; api < API_COUNT; api++)
            if (machine->ends.of[side][api] == &machine->stored_ends[side][api])
                list.items[list.count++] = machine->ends.of[side][api];
    return list;
}

bool machine_has_sides(const struct machine *machine)
{
    return machine_ends(machine).count > API_COUNT;
}

static json_t *describe_end(const struct end *end)
{
    json_t *entry = json_deep_copy(end->device), *sides = json_array();
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (end->sides & BIT(side))
            json_array_append_new(sides, json_string(side_names[side]));
    json_object_set_new(entry, "sides", sides);
    if (end->launcher.wrap)
        json_object_set_new(entry, "wrap", json_text(end->launcher.wrap));
    if (end->launcher.program)
        json_object_set_new(entry, "program", json_text(end->launcher.program));
    return entry;
}

json_t *machine_chosen_devices(const struct machine *machine)
{
    json_t *devices = json_array();
    struct end_list ends = machine_ends(machine);
    for (struct end **end = ends.items; *end; end++)
        if ((*end)->device)
            json_array_append_new(devices, describe_end(*end));
    return devices;
}

const struct end *machine_broken_end(const struct machine *machine, unsigned apis)
{
    struct end_list ends = machine_ends(machine);
    for (struct end **end = ends.items; *end; end++)
        if (apis & BIT((*end)->api) && is_failure((*end)->probe->outcome.status))
            return *end;
    return NULL;
}
