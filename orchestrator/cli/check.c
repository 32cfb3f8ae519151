#include "orchestrator/check/report.h"
#include "orchestrator/check/session.h"
#include "orchestrator/cli/commands.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/ends/description.h"
#include "orchestrator/ends/layers.h"
#include "orchestrator/ends/machine.h"
#include "shared/exit_status.h"
#include "shared/files.h"

enum {
    DEFAULT_STUCK = 10
};

/* The loaders drop a bad layer silently, and only a probe shows it. */
static void load_reference(const struct machine_settings *settings)
{
    struct machine machine;
    machine_open(&machine, settings);
    machine_describe_layers(&machine, stderr);
    machine_close(&machine);
}

int command_check(int argc, char **argv)
{
    struct check_request request = {.stuck = DEFAULT_STUCK};
    const char *json_path = NULL;
    const struct flag flags[] = {
        {"stuck", "SECONDS",
         "end a program that waits this long for a signal that nothing has submitted (default 10)",
         flag_seconds, &request.stuck},
        {"first", NULL, "end the program at its first mistake", flag_switch,
         &request.stop_at_first},
        {"json", "FILE", "also write the report to this file, as JSON", flag_text, &json_path},
        {0},
    };
    const struct syntax syntax = {
        "-- COMMAND...",
        "Runs a program and its children, and reports their mistakes in sharing.",
        flags,
        .operands_end_flags = true,
    };
    struct options options = parse_options(argc, argv, OPTIONS_REFERENCE, &syntax);
    if (options.operands.count == 0)
        give_up("check needs a program to run, as in: handoff check -- ./my-program");
    request.command = options.operands.items;
    request.emulated = options.machine.reference;

    if (options.machine.reference)
        load_reference(&options.machine);
    struct problem problem;
    FILE *json = json_path ? open_output(json_path, &problem) : NULL;
    if (json_path && !json)
        give_up("%s", problem.text);
    add_checking_layers();
    preload_descriptor_checks();

    json_t *report = check_program(&request);
    print_check_report(stderr, report);
    if (json) {
        json_dumpf(report, json, JSON_INDENT(2));
        fputc('\n', json);
        if (!close_output(json, json_path, &problem))
            give_up("%s", problem.text);
    }
    int status = (int)json_integer_value(json_object_get(report, "status"));
    json_decref(report);
    return status;
}
