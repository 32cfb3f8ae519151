#include "orchestrator/results/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "orchestrator/results/csv.h"
#include "orchestrator/results/run_record.h"
#include "shared/catalogue/check.h"
#include "shared/files.h"

struct journal {
    char *folder; /* ends with a slash */
    char *path;
    /*
     * Read through the stream and written through its descriptor, so that no forked child can
     * flush a record twice. Closing any other descriptor of the file would drop the lock.
     */
    FILE *file;
    json_t *run;
    struct tally tally;
};

static bool cannot_write(const struct journal *journal, struct problem *problem)
{
    return complain(problem, "cannot write %s: %s", journal->path, strerror(errno));
}

static bool write_all(int fd, const char *bytes, size_t size)
{
    while (size > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, bytes, size));
        if (written < 0)
            return false;
        bytes += written;
        size -= written;
    }
    return true;
}

/* Takes a partial line back, so that a later record never follows a torn one. */
static bool append_line(struct journal *journal, const char *line, size_t size,
                        struct problem *problem)
{
    int fd = fileno(journal->file);
    struct stat before;
    if (fstat(fd, &before) != 0)
        return cannot_write(journal, problem);
    if (write_all(fd, line, size))
        return true;
    cannot_write(journal, problem);
    return ftruncate(fd, before.st_size) != 0 && cannot_write(journal, problem);
}

static bool append_record(struct journal *journal, const json_t *record, struct problem *problem)
{
    char *line = json_dumps(record, JSON_COMPACT | JSON_REAL_PRECISION(6));
    size_t length = line ? strlen(line) : 0;
    bool ok = line && length <= MiB(RECORD_LIMIT_MIB);
    if (ok) {
        line[length] = '\n';
        ok = append_line(journal, line, length + 1, problem);
    } else {
        complain(problem, "a record for %s is over the limit of %d MiB", journal->path,
                 RECORD_LIMIT_MIB);
    }
    free(line);
    return ok;
}

static bool open_locked(struct journal *journal, struct problem *problem)
{
    journal->file = fopen(journal->path, "a+e");
    if (!journal->file)
        return cannot_write(journal, problem);
    if (fcntl(fileno(journal->file), F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0)
        return true;
    if (errno == EAGAIN || errno == EACCES)
        return complain(problem, "another handoff is writing to %s", journal->path);
    return complain(problem, "cannot lock %s: %s", journal->path, strerror(errno));
}

static struct journal *journal_open(const char *folder, const json_t *run, struct problem *problem)
{
    struct journal *journal = must_alloc(sizeof *journal);
    journal->folder = path_in(folder, "");
    journal->path = path_in(folder, RESULTS_FILE);
    journal->run = json_deep_copy(run);
    if (make_folder(folder, problem) && open_locked(journal, problem))
        return journal;
    journal_close(journal);
    return NULL;
}

static bool holds(const char *folder, const char *name)
{
    char *path = path_in(folder, name);
    struct stat status;
    bool found = stat(path, &status) == 0 && status.st_size > 0;
    free(path);
    return found;
}

static bool start_afresh(struct journal *journal, struct problem *problem)
{
    if (holds(journal->folder, RESULTS_FILE))
        return complain(problem, "%s already holds results: %sname another folder", journal->folder,
                        json_object_get(journal->run, "explored") ? "" : "add --resume, or ");
    if (holds(journal->folder, RESULTS_CSV) || holds(journal->folder, FAILURES_CSV) ||
        holds(journal->folder, UNEXPECTED_CSV))
        return complain(problem, "%s already holds results in CSV files: name another folder",
                        journal->folder);
    return append_record(journal, journal->run, problem);
}

struct journal *journal_create(const char *folder, const json_t *run, struct problem *problem)
{
    struct journal *journal = journal_open(folder, run, problem);
    if (!journal || start_afresh(journal, problem))
        return journal;
    journal_close(journal);
    return NULL;
}

static bool read_back(struct journal *journal, result_visitor *visit, void *context,
                      struct results_summary *summary, struct problem *problem)
{
    *summary = (struct results_summary){0};
    if (fseek(journal->file, 0, SEEK_SET) != 0)
        return complain(problem, "cannot read %s: %s", journal->path, strerror(errno));
    return results_read_stream(journal->file, journal->path, visit, context, summary, problem);
}

/* Leaves the file as whole lines up to `size`. */
static bool cut_at(struct journal *journal, off_t size, struct problem *problem)
{
    int fd = fileno(journal->file);
    char last = '\n';
    if (ftruncate(fd, size) != 0 || (size > 0 && pread(fd, &last, 1, size - 1) != 1))
        return cannot_write(journal, problem);
    return last == '\n' || append_line(journal, "\n", 1, problem);
}

static bool go_on(struct journal *journal, result_visitor *visit, void *context,
                  struct problem *problem)
{
    struct results_summary earlier;
    if (!read_back(journal, NULL, NULL, &earlier, problem))
        return false;
    if (!earlier.run)
        return cut_at(journal, 0, problem) && start_afresh(journal, problem);

    const char *obstacle = run_resume_obstacle(earlier.run, journal->run);
    json_decref(earlier.run);
    if (obstacle)
        return complain(problem, "cannot resume %s: this run differs from it in %s", journal->path,
                        obstacle);

    /* Only now is `visit` sure to be shown cases of its own plan. */
    if (!read_back(journal, visit, context, &earlier, problem))
        return false;
    json_decref(earlier.run);
    journal->tally = earlier.tally;
    return cut_at(journal, earlier.resume_at, problem);
}

struct journal *journal_resume(const char *folder, const json_t *run, result_visitor *visit,
                               void *context, struct problem *problem)
{
    struct journal *journal = journal_open(folder, run, problem);
    if (!journal || go_on(journal, visit, context, problem))
        return journal;
    journal_close(journal);
    return NULL;
}

bool journal_append(struct journal *journal, const json_t *record, struct problem *problem)
{
    struct result result;
    const char *field = result_parse(record, &result);
    if (field)
        return complain(problem, "the record of '%s' has no valid \"%s\"", result.name, field);
    if (!append_record(journal, record, problem))
        return false;
    tally_add(&journal->tally, &result);
    return true;
}

const struct tally *journal_tally(const struct journal *journal)
{
    return &journal->tally;
}

static bool write_csv(struct journal *journal, struct problem *problem)
{
    struct csv_writer *writer = csv_open(journal->folder, journal->run, problem);
    if (!writer)
        return false;
    struct results_summary summary;
    bool read = read_back(journal, csv_add, writer, &summary, problem);
    json_decref(summary.run);
    return csv_close(writer, problem) && read;
}

int journal_exit_status(const struct journal *journal)
{
    return tally_exit_status(&journal->tally,
                             json_object_size(run_failed_probes(journal->run)) == 0);
}

static json_t *end_record(const struct journal *journal, struct run_cost cost)
{
    const struct tally *tally = &journal->tally;
    json_t *counts = json_object();
    for (int status = 0; status < STATUS_COUNT; status++)
        json_object_set_new(counts, status_names[status],
                            json_integer((json_int_t)tally->statuses[status]));
    return json_pack("{ss so sI si sf sI}", "type", "end", "counts", counts, "unexpected",
                     (json_int_t)tally->unexpected, "exit_status", journal_exit_status(journal),
                     "seconds", cost.seconds, "driver_starts", (json_int_t)cost.driver_starts);
}

bool journal_finish(struct journal *journal, struct run_cost cost, struct problem *problem)
{
    json_t *end = end_record(journal, cost);
    bool ok = write_csv(journal, problem) && append_record(journal, end, problem);
    json_decref(end);
    return ok && (fdatasync(fileno(journal->file)) == 0 || cannot_write(journal, problem));
}

void journal_close(struct journal *journal)
{
    if (!journal)
        return;
    if (journal->file)
        fclose(journal->file);
    json_decref(journal->run);
    free(journal->folder);
    free(journal->path);
    free(journal);
}
