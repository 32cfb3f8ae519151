#include "orchestrator/run/record.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/ends/layers.h"
#include "orchestrator/run/case.h"
#include "shared/fields.h"
#include "shared/printing.h"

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
