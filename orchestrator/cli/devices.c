#include <string.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/ends/description.h"
#include "orchestrator/ends/device.h"
#include "orchestrator/ends/machine.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

static void print_uuid(const char *label, const char *uuid)
{
    print_line(stdout, "    %-13s%s", label, *uuid ? uuid : "not reported");
}

static void print_partners(const json_t *device, const struct end *end)
{
    enum api other = end->api;
    size_t index, found = 0;
    const json_t *partner;
    printf("    %-13s", "pairs with");
    json_array_foreach (end->probe->devices, index, partner)
        if (devices_share_uuids(device, partner))
            printf("%s%s %d", found++ ? ", " : "", api_titles[other], device_index(partner));
    if (!found)
        printf("no %s device", api_titles[other]);
    putchar('\n');
}

static void print_sharing(const json_t *device)
{
    const char *label = "advertises";
    for (enum object_kind object = 0; object < OBJECT_KIND_COUNT; object++) {
        for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++) {
            bool imports = device_can(device, object, handle, "import");
            bool exports = device_can(device, object, handle, "export");
            if (!imports && !exports)
                continue;
            printf("    %-13s%-10s %-9s %s%s\n", label, object_kind_names[object],
                   handle_type_names[handle], imports ? " import" : "", exports ? " export" : "");
            label = "";
        }
    }
    if (*label)
        printf("    %-13sno sharing\n", label);
}

static void print_device(struct end *const ends[API_COUNT], enum api api, const json_t *device)
{
    print_device_line(stdout, api, device);
    print_uuid("device UUID", text_field(device, "device_uuid"));
    print_uuid("driver UUID", text_field(device, "driver_uuid"));
    for (enum api other = 0; other < API_COUNT; other++)
        if (other != api)
            print_partners(device, ends[other]);
    print_sharing(device);
    putchar('\n');
}

/* Returns how many there are. */
static size_t print_devices_of_side(struct end *const ends[API_COUNT])
{
    size_t index, shown = 0;
    const json_t *device;
    for (enum api api = 0; api < API_COUNT; api++) {
        json_array_foreach (ends[api]->probe->devices, index, device)
            print_device(ends, api, device);
        shown += index;
    }
    return shown;
}

static size_t print_devices(const struct ends *ends)
{
    if (ends->of[SIDE_PRODUCER][0]->probe == ends->of[SIDE_CONSUMER][0]->probe)
        return print_devices_of_side(ends->of[SIDE_PRODUCER]);
    size_t shown = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        printf("The %s's workers see:\n", side_names[side]);
        shown += print_devices_of_side(ends->of[side]);
    }
    return shown;
}

int command_devices(int argc, char **argv)
{
    const struct syntax syntax = {
        NULL, "Shows every device, its UUIDs, what it pairs with and what it advertises."};
    struct options options = parse_options(
        argc, argv, OPTIONS_DEVICES | OPTIONS_ENDS | OPTIONS_REFERENCE | OPTIONS_FAULT, &syntax);

    struct machine machine;
    machine_open(&machine, &options.machine);
    size_t shown = print_devices(&machine.ends);
    puts("A run would use:");
    machine_describe(&machine, stdout);

    bool broken = machine_broken_end(&machine, EVERY_API);
    machine_close(&machine);
    if (broken)
        return EXIT_UNEXPECTED;
    return shown ? EXIT_AS_EXPECTED : EXIT_NOTHING_SHOWN;
}
