#include "orchestrator/results/csv.h"

#include <stdlib.h>

#include "orchestrator/results/case_tally.h"
#include "orchestrator/results/facts.h"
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
    struct table results, failures, unexpected;
    struct index cases; /* the last two tables have each case once, whatever --repeat is */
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
    if (table_open(&writer->results, folder, RESULTS_CSV, run, problem) &&
        table_open(&writer->failures, folder, FAILURES_CSV, run, problem) &&
        table_open(&writer->unexpected, folder, UNEXPECTED_CSV, run, problem))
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
    case_tally_add(&writer->cases, result);
}

static bool had(const struct case_tally *tally, enum verdict verdict)
{
    return tally->verdicts & BIT(verdict);
}

static void add_failure_line(FILE *out, const struct case_tally *tally)
{
    if (had(tally, VERDICT_FAILURE) || had(tally, VERDICT_EXPECTED_FAILURE)) {
        char *rate = failure_rate(tally);
        if (is_intermittent(tally))
            fprintf(out, "# intermittent, so it belongs in a flakes file: %s %s\n", tally->name,
                    rate);
        else
            fprintf(out, "%s,%s\n", tally->name, csv_status_names[tally->worst]);
        free(rate);
    } else if (had(tally, VERDICT_REQUIRED)) {
        fprintf(out, "%s,Fail\n", tally->name);
    }
}

static void add_unexpected_line(FILE *out, const struct case_tally *tally)
{
    const char *worst = csv_status_names[tally->worst];
    bool milder = tally->worst == STATUS_FAIL && !tally->suite_error &&
                  (tally->expected == STATUS_CRASH || tally->expected == STATUS_TIMEOUT);
    if (had(tally, VERDICT_FAILURE))
        fprintf(out, milder ? "%s,UnexpectedImprovement(%s)\n" : "%s,%s\n", tally->name, worst);
    else if (had(tally, VERDICT_REQUIRED))
        fprintf(out, "%s,Fail\n", tally->name);
    else if (had(tally, VERDICT_UNEXPECTED_PASS))
        fprintf(out, "%s,UnexpectedImprovement(Pass)\n", tally->name);
    else if (has_stale_entry(tally) && tally->worst != STATUS_PASS)
        fprintf(out, "%s,UnexpectedImprovement(%s)\n", tally->name, worst);
}

bool csv_close(struct csv_writer *writer, struct problem *problem)
{
    for (size_t i = 0; i < writer->cases.count; i++) {
        add_failure_line(writer->failures.file, writer->cases.items[i]);
        add_unexpected_line(writer->unexpected.file, writer->cases.items[i]);
    }
    bool ok = table_close(&writer->unexpected, problem);
    ok &= table_close(&writer->failures, problem);
    ok &= table_close(&writer->results, problem);
    index_free(&writer->cases);
    free(writer);
    return ok;
}
