#include "orchestrator/ends/description.h"

#include "orchestrator/ends/device.h"
#include "orchestrator/ends/drivers.h"
#include "shared/printing.h"

void print_launcher_line(FILE *out, const char *who, const struct launcher *launcher)
{
    print_line(out, "%-10s%s%s%s", who, launcher->program ? launcher->program : "this program",
               launcher->wrap ? ", under " : "", launcher->wrap ? launcher->wrap : "");
}

static void print_pairing(FILE *out, enum pairing pairing, struct end *const ends[API_COUNT])
{
    if (pairing == PAIRING_BY_UUID)
        fprintf(out, "pairing   %s\n",
                device_names_no_driver(ends[API_OPENCL]->device)
                    ? "device UUIDs match; OpenCL's driver UUID only repeats its device UUID"
                    : "device and driver UUIDs match");
    if (pairing == PAIRING_FORCED)
        fprintf(out, "pairing   forced, although %s\n", explain_pairing(ends));
    if (pairing == PAIRING_MISMATCHED)
        fprintf(out,
                "pairing   none: %s,\n"
                "          so they may not share an opaque_fd (--cl-device with --vk-device forces "
                "it)\n",
                explain_pairing(ends));
}

static void print_side(FILE *out, const struct machine *machine, enum side side)
{
    struct end *const *ends = machine->ends.of[side];
    for (enum api api = 0; api < API_COUNT; api++) {
        if (ends[api]->device)
            print_device_line(out, api, ends[api]->device);
        print_driver_trouble(out, ends[api]);
    }
    print_pairing(out, machine->pairings[side], ends);
}

static bool offers_any(const struct end *end, enum handle_type handle)
{
    for (enum object_kind object = 0; object < OBJECT_KIND_COUNT; object++)
        if (end_offers(end, object, handle, "import") || end_offers(end, object, handle, "export"))
            return true;
    return false;
}

/* Two ends of one side are its pairing's business. */
static void print_barriers(FILE *out, const struct end *producer, const struct end *consumer)
{
    if (producer->sides & consumer->sides)
        return;
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++) {
        const char *why = why_ends_cannot_share(producer, consumer, handle);
        if (why && offers_any(producer, handle) && offers_any(consumer, handle))
            print_line(out, "between   %s", why);
    }
}

static void print_sides(FILE *out, const struct machine *machine)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        print_launcher_line(out, side_names[side], &machine->settings.launchers[side]);
        print_side(out, machine, side);
    }
    for (enum api producer = 0; producer < API_COUNT; producer++)
        for (enum api consumer = 0; consumer < API_COUNT; consumer++)
            print_barriers(out, machine->ends.of[SIDE_PRODUCER][producer],
                           machine->ends.of[SIDE_CONSUMER][consumer]);
}

void machine_describe_layers(const struct machine *machine, FILE *out)
{
    if (machine->emulated)
        fputs("emulated  sharing comes from handoff's reference layers, not from a driver\n", out);
    if (machine->settings.variation)
        fprintf(out, "under     %s: %s\n", machine->settings.variation->name,
                machine->settings.variation->summary);
    if (machine->fault)
        fprintf(out, "fault     %s is injected: %s\n", machine->fault->name,
                machine->fault->summary);
}

void machine_describe(const struct machine *machine, FILE *out)
{
    const struct launcher *launcher = &machine->settings.launchers[SIDE_PRODUCER];
    if (machine_has_sides(machine)) {
        print_sides(out, machine);
    } else {
        if (!launcher_is_plain(launcher))
            print_launcher_line(out, "workers", launcher);
        print_side(out, machine, SIDE_PRODUCER);
    }
    machine_describe_layers(machine, out);
}
