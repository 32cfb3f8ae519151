#include "orchestrator/run/record.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/cli/printing.h"
#include "orchestrator/crew/crew.h"
#include "orchestrator/machine/layers.h"
#include "orchestrator/results/fields.h"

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

static void print_settings(FILE *out, const struct options *options)
{
    fprintf(out, " --seed %" PRIu64 " --isolate", options->seed);
    if (options->reference)
        fputs(" --reference", out);
    if (options->validate)
        fputs(" --validate", out);
    if (options->timeout != DEFAULT_TIMEOUT)
        fprintf(out, " --timeout %g", options->timeout);
    print_flag(out, "--fault", options->fault ? options->fault->name : NULL);
    print_flag(out, "--cl-device", options->devices[API_OPENCL]);
    print_flag(out, "--vk-device", options->devices[API_VULKAN]);
    print_flag(out, "--wrap", options->wrap);
}

void record_add_rerun(json_t *record, const struct options *options, bool required)
{
    const char *name = text_field(record, "name");
    json_int_t repeat = integer_field(record, "repeat");
    struct capture capture;
    FILE *out = capture_start(&capture);
    print_users_variables(out);
    print_shell_word(out, program_invocation_name);
    fprintf(out, " run %s", name);
    print_settings(out, options);
    /* The data depends on the repeat, so the command has to get that far. */
    if (repeat > 0)
        fprintf(out, " --repeat %" JSON_INTEGER_FORMAT, repeat + 1);
    print_flag(out, "--require", required ? name : NULL);
    char *command = capture_finish(&capture);
    json_object_set_new(record, "rerun", json_string(command));
    free(command);
}
