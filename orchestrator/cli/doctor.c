#include <stdlib.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/ends/description.h"
#include "orchestrator/ends/device.h"
#include "orchestrator/ends/drivers.h"
#include "orchestrator/run/checkup.h"
#include "shared/exit_status.h"
#include "shared/fields.h"
#include "shared/printing.h"
#include "shared/text.h"

enum {
    COLUMN_WIDTH = 14,
    SHOWN_CASES = 4,
};

static const struct {
    const char *word, *key;
} states[CELL_STATE_COUNT] = {
    [CELL_IMPOSSIBLE] = {"-", NULL},
    [CELL_NOT_OFFERED] = {"not offered", "not_offered"},
    [CELL_GIVEN_UP] = {"given up", "given_up"},
    [CELL_INCONCLUSIVE] = {"inconclusive", "inconclusive"},
    [CELL_WARNS] = {"warns", "warns"},
    [CELL_WORKS] = {"works", "works"},
    [CELL_UNTESTED] = {"NOT TESTED", "not_tested"},
    [CELL_BROKEN] = {"BROKEN", "broken"},
};

static char *describe_means(const struct cell *cell, const struct machine *machine)
{
    const struct end *opencl = cell->producer == API_OPENCL
                                   ? machine->ends.of[SIDE_PRODUCER][API_OPENCL]
                                   : machine->ends.of[SIDE_CONSUMER][API_OPENCL];
    bool needs_vulkan = (cell->producer == API_OPENCL || cell->consumer == API_OPENCL) &&
                        !end_offers(opencl, cell->object, cell->handle, "export");
    return format_text("%s by %s%s", object_kind_names[cell->object],
                       handle_type_names[cell->handle], needs_vulkan ? " (Vulkan exports)" : "");
}

static char *describe_route(struct route route, const struct machine *machine)
{
    char *memory =
        route.memory ? describe_means(route.memory, machine) : format_text("copy through the host");
    char *order =
        route.order ? describe_means(route.order, machine) : format_text("wait on the host");
    char *text = format_text("%s; %s", memory, order);
    free(memory);
    free(order);
    return text;
}

static void print_columns(const char *label, const char *const words[PAIR_COUNT])
{
    printf("%-22s", label);
    for (size_t pair = 0; pair < PAIR_COUNT; pair++)
        printf("%-*s", pair + 1 < PAIR_COUNT ? COLUMN_WIDTH : 0, words[pair]);
    putchar('\n');
}

static void print_grid(const struct checkup *checkup)
{
    const char *producers[PAIR_COUNT], *consumers[PAIR_COUNT];
    for (size_t pair = 0; pair < PAIR_COUNT; pair++) {
        producers[pair] = api_titles[checkup->cells[pair].producer];
        consumers[pair] = api_titles[checkup->cells[pair].consumer];
    }
    print_columns("producer", producers);
    print_columns("consumer", consumers);

    for (size_t first = 0; first < CELL_COUNT; first += PAIR_COUNT) {
        const struct cell *row = &checkup->cells[first];
        const char *words[PAIR_COUNT];
        bool possible = false;
        for (size_t pair = 0; pair < PAIR_COUNT; pair++) {
            words[pair] = states[row[pair].state].word;
            possible |= row[pair].state != CELL_IMPOSSIBLE;
        }
        char label[32];
        snprintf(label, sizeof label, "%-10s%s", object_kind_names[row->object],
                 handle_type_names[row->handle]);
        if (possible)
            print_columns(label, words);
    }
}

static void print_evidence(const struct checkup *checkup, enum cell_state state,
                           const char *heading)
{
    size_t count = 0;
    for (const struct cell *cell = checkup->cells; cell < checkup->cells + CELL_COUNT; cell++) {
        if (!cell->evidence[state] || ++count > SHOWN_CASES)
            continue;
        if (count == 1)
            printf("\n%s\n", heading);
        print_line(stdout, "  %s", text_field(cell->evidence[state], "rerun"));
        print_line(stdout, "    %s", text_field(cell->evidence[state], "reason"));
    }
    if (count > SHOWN_CASES)
        printf("  and %zu more, which --json lists\n", count - SHOWN_CASES);
}

static void print_screen(const struct checkup *checkup, const struct machine *machine)
{
    print_grid(checkup);
    print_evidence(checkup, CELL_BROKEN, "Advertised but broken:");
    print_evidence(checkup, CELL_UNTESTED, "Not tested, through no fault of the driver:");
    print_evidence(checkup, CELL_WARNS, "Allowed, but not to be relied on:");

    printf("\nRoutes to use %s (for the data; for the order):\n",
           machine->emulated ? "in this emulation" : "on this machine");
    for (const struct cell *pair = checkup->cells; pair < checkup->cells + PAIR_COUNT; pair++) {
        char *route =
            describe_route(checkup_route(checkup, pair->producer, pair->consumer), machine);
        bool present = machine->ends.of[SIDE_PRODUCER][pair->producer]->device &&
                       machine->ends.of[SIDE_CONSUMER][pair->consumer]->device;
        printf("  %s to %s: %s\n", api_titles[pair->producer], api_titles[pair->consumer],
               present ? route : "none, for want of a device");
        free(route);
    }
}

static json_t *means_as_json(const struct cell *cell)
{
    if (!cell)
        return json_null();
    return json_pack("{ss ss}", "object", object_kind_names[cell->object], "handle",
                     handle_type_names[cell->handle]);
}

static json_t *routes_as_json(const struct checkup *checkup)
{
    json_t *routes = json_array();
    for (const struct cell *pair = checkup->cells; pair < checkup->cells + PAIR_COUNT; pair++) {
        struct route route = checkup_route(checkup, pair->producer, pair->consumer);
        json_array_append_new(
            routes, json_pack("{ss ss so so}", "producer", api_names[pair->producer], "consumer",
                              api_names[pair->consumer], "memory", means_as_json(route.memory),
                              "order", means_as_json(route.order)));
    }
    return routes;
}

static json_t *case_as_json(const json_t *record)
{
    if (!record)
        return json_null();
    return json_pack("{ss ss ss}", "case", text_field(record, "name"), "reason",
                     text_field(record, "reason"), "rerun", text_field(record, "rerun"));
}

static json_t *cells_as_json(const struct checkup *checkup)
{
    json_t *cells = json_array();
    for (const struct cell *cell = checkup->cells; cell < checkup->cells + CELL_COUNT; cell++) {
        if (cell->state == CELL_IMPOSSIBLE)
            continue;
        json_t *entry =
            json_pack("{ss ss ss so}", "producer", api_names[cell->producer], "consumer",
                      api_names[cell->consumer], "state", states[cell->state].key, "warning",
                      case_as_json(cell->evidence[CELL_WARNS]));
        json_object_update_new(entry, case_as_json(cell->evidence[cell->state]));
        json_object_update_new(entry, means_as_json(cell));
        json_array_append_new(cells, entry);
    }
    return cells;
}

static void print_troubles(FILE *out, const struct machine *machine, enum api api)
{
    struct end_list ends = machine_ends(machine);
    for (struct end **end = ends.items; *end; end++) {
        if ((*end)->api != api)
            continue;
        if (end_side_name(*end) && !(*end)->device)
            print_launcher_line(out, end_side_name(*end), &(*end)->launcher);
        print_driver_trouble(out, *end);
    }
}

static json_t *troubles_as_json(const struct machine *machine)
{
    json_t *troubles = json_object();
    for (enum api api = 0; api < API_COUNT; api++) {
        struct capture capture;
        print_troubles(capture_start(&capture), machine, api);
        char *text = capture_finish(&capture);
        if (*text)
            json_object_set_new(troubles, api_names[api], json_text(text));
        free(text);
    }
    return troubles;
}

static void print_json(const struct checkup *checkup, const struct machine *machine)
{
    static const char *const pairings[] = {[PAIRING_NONE] = "none",
                                           [PAIRING_BY_UUID] = "uuid",
                                           [PAIRING_FORCED] = "forced",
                                           [PAIRING_MISMATCHED] = "mismatched"};
    enum pairing pairing = machine->pairings[SIDE_PRODUCER];
    struct end *const *ends = machine->ends.of[SIDE_PRODUCER];
    const char *mismatch = pairing == PAIRING_MISMATCHED ? explain_pairing(ends) : NULL;
    json_t *report =
        json_pack("{ss sb ss? so ss ss? so so so}", "version", HANDOFF_VERSION, "emulated",
                  machine->emulated, "fault", machine->fault ? machine->fault->name : NULL,
                  "devices", machine_chosen_devices(machine), "pairing", pairings[pairing],
                  "mismatch", mismatch, "troubles", troubles_as_json(machine), "cells",
                  cells_as_json(checkup), "routes", routes_as_json(checkup));
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(report);
}

static int exit_status_of(const struct checkup *checkup, const struct machine *machine)
{
    if (checkup_count(checkup, CELL_UNTESTED))
        return EXIT_TROUBLE;
    if (checkup_count(checkup, CELL_BROKEN) || machine_broken_end(machine, EVERY_API))
        return EXIT_UNEXPECTED;
    return checkup_count(checkup, CELL_WORKS) ? EXIT_AS_EXPECTED : EXIT_NOTHING_SHOWN;
}

int command_doctor(int argc, char **argv)
{
    bool as_json = false;
    const struct flag flags[] = {
        {"json", NULL, "print JSON instead of a table", flag_switch, &as_json},
        {0},
    };
    const struct syntax syntax = {
        NULL, "Tries each way of sharing, and says which ones work on this machine.", flags};
    /* One lane serves every pair with two workers of each API. More would only start drivers. */
    struct options options = parse_options(argc, argv,
                                           OPTIONS_DEVICES | OPTIONS_ENDS | OPTIONS_REFERENCE |
                                               OPTIONS_FAULT | OPTIONS_CASES,
                                           &syntax);

    struct machine machine;
    struct checkup checkup;
    machine_open(&machine, &options.machine);
    if (!as_json) {
        machine_describe(&machine, stdout);
        putchar('\n');
        fflush(stdout);
    }
    checkup_run(&checkup, &machine, &options);
    (as_json ? print_json : print_screen)(&checkup, &machine);

    int status = exit_status_of(&checkup, &machine);
    checkup_free(&checkup);
    machine_close(&machine);
    return status;
}
