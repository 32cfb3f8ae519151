#include "orchestrator/results/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/results/run_record.h"
#include "shared/fields.h"
#include "shared/files.h"

struct reading {
    result_visitor *visit;
    void *context;
    struct results_summary *summary;
};

static bool take_run(struct reading *reading, json_t *record, const struct line *line,
                     struct problem *problem)
{
    if (!run_check(record, problem))
        return complain_at(problem, line, "%s", problem->text);
    reading->summary->run = json_incref(record);
    reading->summary->resume_at = line->end;
    return true;
}

static bool take_case(struct reading *reading, const json_t *record, const struct line *line,
                      struct problem *problem)
{
    struct result result;
    const char *field = result_parse(record, &result);
    if (field)
        return complain_at(problem, line, "the case record has no valid \"%s\"", field);
    tally_add(&reading->summary->tally, &result);
    reading->summary->resume_at = line->end;
    if (reading->visit)
        reading->visit(&result, reading->context);
    return true;
}

static bool take_record(struct reading *reading, json_t *record, const struct line *line,
                        struct problem *problem)
{
    const char *type = text_field(record, "type");
    if (!reading->summary->run)
        return take_run(reading, record, line, problem);
    if (reading->summary->ended)
        return complain_at(problem, line, "a record follows the end record");
    if (strcmp(type, "case") == 0)
        return take_case(reading, record, line, problem);
    if (strcmp(type, "end") != 0)
        return complain_at(problem, line, "expected a case record or the end record");
    reading->summary->ended = true;
    return true;
}

static bool take_line(struct line *line, void *context, struct problem *problem)
{
    if (strspn(line->text, " \t\r") == line->length)
        return true;

    json_error_t error;
    json_t *record = json_loadb(line->text, line->length, 0, &error);
    if (!record)
        return !line->terminated ||
               complain_at(problem, line, "not valid JSON at byte %d", error.position);
    bool ok = take_record(context, record, line, problem);
    json_decref(record);
    return ok;
}

bool results_read_stream(FILE *file, const char *path, result_visitor *visit, void *context,
                         struct results_summary *summary, struct problem *problem)
{
    struct reading reading = {visit, context, summary};
    *summary = (struct results_summary){0};
    if (read_lines(file, path, MiB(RECORD_LIMIT_MIB), take_line, &reading, problem))
        return true;
    json_decref(summary->run);
    summary->run = NULL;
    return false;
}

bool results_read(const char *folder, result_visitor *visit, void *context,
                  struct results_summary *summary, struct problem *problem)
{
    char *path = path_in(folder, RESULTS_FILE);
    FILE *file = fopen(path, "re");
    *summary = (struct results_summary){0};
    bool ok = file ? results_read_stream(file, path, visit, context, summary, problem)
                   : complain(problem, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    free(path);
    return ok;
}

void results_seed(const char *folder, uint64_t *seed)
{
    struct results_summary summary;
    struct problem reported_by_resume;
    if (results_read(folder, NULL, NULL, &summary, &reported_by_resume) && summary.run)
        *seed = run_seed(summary.run);
    json_decref(summary.run);
}
