#include "orchestrator/run/record.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/ends/layers.h"
#include "orchestrator/run/case.h"
#include "shared/fields.h"
#include "shared/printing.h"

static json_t *failed_probes(const struct machine *machine, unsigned needed)
{
    json_t *reasons = json_object();
    for (enum api api = 0; api < API_COUNT; api++) {
        const struct end *end = machine_broken_end(machine, needed & BIT(api));
        if (!end)
            continue;
        const char *side = end_side_name(end), *cause = end->probe->outcome.reason;
        char *reason =
            side ? format_text("on the %s's side, %s", side, cause) : format_text("%s", cause);
        json_object_set_new(reasons, api_names[api], json_text(reason));
        free(reason);
    }
    return reasons;
}

json_t *record_of_run(const struct machine *machine, const struct options *options, unsigned apis,
                      struct run_description run)
{
    json_t *devices = machine_chosen_devices(machine), *failed = failed_probes(machine, apis);
    run.version = HANDOFF_VERSION;
    run.seed = options->seed;
    run.devices = devices;
    run.failed_probes = failed;
    run.emulated = machine->emulated;
    run.validate = options->machine.validate;
    run.fault = machine->fault ? machine->fault->name : NULL;
    run.repeat = options->repeats;
    run.fraction = options->fraction;
    run.fraction_start = options->fraction_start;
    json_t *record = run_record(&run);
    json_decref(devices);
    json_decref(failed);
    return record;
}

json_t *record_without_lane(const struct job *job, enum status status, const char *reason,
                            bool emulated)
{
    return case_record(job->test, job->repeat, status, reason, 0, emulated);
}

static void print_flag(FILE *out, const char *flag, const char *value)
{
    if (!value)
        return;
    fprintf(out, " %s ", flag);
    print_shell_word(out, value);
}

static void print_side_flags(FILE *out, const struct machine_settings *settings, enum side side)
{
    const char *const flags[][2] = {{"device", settings->side_devices[side]},
                                    {"wrap", settings->launchers[side].wrap},
                                    {"program", settings->launchers[side].program}};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        char flag[32];
        snprintf(flag, sizeof flag, "--%s-%s", side_names[side], flags[i][0]);
        print_flag(out, flag, flags[i][1]);
    }
}

static void print_settings(FILE *out, const struct options *options)
{
    fprintf(out, " --seed %" PRIu64 " --isolate", options->seed);
    if (options->machine.reference)
        fputs(" --reference", out);
    if (options->machine.validate)
        fputs(" --validate", out);
    if (options->machine.timeout != DEFAULT_TIMEOUT)
        fprintf(out, " --timeout %g", options->machine.timeout);
    print_flag(out, "--fault", options->machine.fault ? options->machine.fault->name : NULL);
#define DEVICE_FLAG(id, name, short_name, ...) "--" short_name "-device",
    static const char *const device_flags[API_COUNT] = {EACH_API(DEVICE_FLAG)};
#undef DEVICE_FLAG
    for (enum api api = 0; api < API_COUNT; api++)
        print_flag(out, device_flags[api], options->machine.devices[api]);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        print_side_flags(out, &options->machine, side);
    print_flag(out, "--wrap", options->machine.wrap);
}

void record_add_rerun(json_t *record, const struct test_case *test, const struct options *options,
                      bool required)
{
    json_int_t repeat = integer_field(record, "repeat");
    struct capture capture;
    FILE *out = capture_start(&capture);
    print_users_variables(out);
    print_shell_word(out, program_invocation_name);
    fputs(test->path ? " replay " : " run ", out);
    fputs(test->path && *test->path == '-' ? "./" : "", out);
    print_shell_word(out, test->path ? test->path : test->name);
    print_settings(out, options);
    /* The data depends on the repeat, so the command has to get that far. */
    if (repeat > 0)
        fprintf(out, " --repeat %" JSON_INTEGER_FORMAT, repeat + 1);
    print_flag(out, "--require", required ? test->name : NULL);
    char *command = capture_finish(&capture);
    json_object_set_new(record, "rerun", json_string(command));
    free(command);
}
