#include "orchestrator/results/csv.h"

#include <stdlib.h>

#include "orchestrator/results/run_record.h"
#include "shared/catalogue/check.h"
#include "shared/fields.h"
#include "shared/files.h"

const char *const csv_status_names[] = {"Pass", "Fail", "Crash", "Timeout", "Skip", "Warn", "Warn"};

struct table {
    char *path;
    FILE *file;
};

struct csv_writer {
    struct table results, failures;
    json_t *failed; /* the names in failures.csv: a baseline has each once, whatever --repeat is */
};

static bool table_open(struct table *table, const char *folder, const char *name, const json_t *run,
                       struct problem *problem)
{
    table->path = path_in(folder, name);
    table->file = open_output(table->path, problem);
    if (!table->file)
        return false;
    if (json_is_true(json_object_get(run, "emulated")))
        fputs("# emulated by handoff's reference layers\n", table->file);
    if (*text_field(run, "fault"))
        fputs("# with an injected fault\n", table->file);
    if (json_object_size(run_failed_probes(run)) > 0)
        fputs("# incomplete: a driver failed when it was probed\n", table->file);
    return true;
}

static bool table_close(struct table *table, struct problem *problem)
{
    bool ok = table->file && close_output(table->file, table->path, problem);
    free(table->path);
    return ok;
}

struct csv_writer *csv_open(const char *folder, const json_t *run, struct problem *problem)
{
    struct csv_writer *writer = must_alloc(sizeof *writer);
    writer->failed = json_object();
    if (table_open(&writer->results, folder, RESULTS_CSV, run, problem) &&
        table_open(&writer->failures, folder, FAILURES_CSV, run, problem))
        return writer;
    csv_close(writer, problem);
    return NULL;
}

static const char *spelling(const struct result *result)
{
    static const char *const by_verdict[VERDICT_COUNT] = {
        [VERDICT_EXPECTED_FAILURE] = "ExpectedFail",
        [VERDICT_KNOWN_FLAKE] = "KnownFlake",
        [VERDICT_UNEXPECTED_PASS] = "UnexpectedPass",
        [VERDICT_REQUIRED] = "Fail",
    };
    const char *word = by_verdict[result->verdict];
    return word ? word : csv_status_names[result->status];
}

void csv_add(const struct result *result, void *context)
{
    struct csv_writer *writer = context;
    fprintf(writer->results.file, "%s,%s,%.6f\n", result->name, spelling(result), result->seconds);

    bool expected = result->verdict == VERDICT_EXPECTED_FAILURE;
    if (!expected && result->verdict != VERDICT_FAILURE && result->verdict != VERDICT_REQUIRED)
        return;
    if (json_object_get(writer->failed, result->name))
        return;
    json_object_set_new(writer->failed, result->name, json_true());
    fprintf(writer->failures.file, "%s,%s\n", result->name,
            expected ? csv_status_names[result->status] : spelling(result));
}

bool csv_close(struct csv_writer *writer, struct problem *problem)
{
    bool failures_ok = table_close(&writer->failures, problem);
    bool results_ok = table_close(&writer->results, problem);
    json_decref(writer->failed);
    free(writer);
    return failures_ok && results_ok;
}
