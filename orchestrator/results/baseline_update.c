#include "orchestrator/results/baseline_update.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "orchestrator/results/csv.h"
#include "orchestrator/results/expectations.h"
#include "orchestrator/results/facts.h"
#include "shared/files.h"
#include "shared/printing.h"

#define CAUSE_MARK "# cause "

struct update {
    const struct causes *causes;
    const char *label;
    FILE *out;
    const char *newline; /* as the file has it */
    bool line_is_open;   /* the file ended with no newline */
    struct index listed; /* a mark for each case that has been given an entry */
    size_t added, changed, removed;
};

/* No baseline excuses handoff's own fault, and none fits a case that also passes. */
static bool needs_entry(const struct case_tally *tally)
{
    return tally->verdicts & BIT(VERDICT_FAILURE) && tally->passes == 0 && !tally->suite_error;
}

static bool lost_its_entry(const struct case_tally *tally)
{
    return tally->verdicts & BIT(VERDICT_UNEXPECTED_PASS) ||
           (has_stale_entry(tally) && tally->worst == STATUS_PASS);
}

/* A case that is listed with another status gets its new one where it stands. */
static bool is_new_entry(const struct update *update, const struct case_tally *tally)
{
    return needs_entry(tally) && tally->expected == STATUS_PASS &&
           !index_find(&update->listed, tally->name);
}

static void close_line(struct update *update)
{
    if (update->line_is_open)
        fputs(update->newline, update->out);
    update->line_is_open = false;
}

static void add_entries(struct update *update, const struct cause *cause)
{
    for (size_t i = 0; i < cause->case_count; i++) {
        const struct case_tally *tally = cause->cases[i];
        if (!is_new_entry(update, tally))
            continue;
        index_add(&update->listed, tally->name, 1);
        close_line(update);
        fprintf(update->out, "%s,%s%s", tally->name, csv_status_names[tally->worst],
                update->newline);
        printf("  added    %s,%s\n", tally->name, csv_status_names[tally->worst]);
        update->added++;
    }
}

/* More cases of a cause go under the comment that an earlier update gave it. */
static void extend_cause(struct update *update, const char *line)
{
    if (strncmp(line, CAUSE_MARK, strlen(CAUSE_MARK)) != 0)
        return;
    const char *key = line + strlen(CAUSE_MARK);
    size_t length = strcspn(key, " \r");
    for (size_t i = 0; i < update->causes->unexpected; i++) {
        const struct cause *cause = update->causes->sorted[i];
        if (strlen(cause->key) == length && strncmp(cause->key, key, length) == 0)
            add_entries(update, cause);
    }
}

static void rewrite_entry(struct update *update, const struct case_tally *tally, const char *line)
{
    const char *comment = strchrnul(line, '#');
    int comment_length = (int)strcspn(comment, "\r");
    if (lost_its_entry(tally)) {
        printf("  removed  %s: %s\n", tally->name,
               is_intermittent(tally) ? "it is intermittent" : "it passes");
        update->removed++;
        if (*comment)
            fprintf(update->out, "%.*s%s", comment_length, comment, update->newline);
        return;
    }
    printf("  changed  %s,%s\n", tally->name, csv_status_names[tally->worst]);
    update->changed++;
    index_add(&update->listed, tally->name, 1);
    fprintf(update->out, "%s,%s%s%.*s%s", tally->name, csv_status_names[tally->worst],
            *comment ? " " : "", comment_length, comment, update->newline);
}

static bool take_line(struct line *line, void *context, struct problem *problem)
{
    (void)problem;
    struct update *update = context;
    if (line->terminated)
        update->newline = line->length && line->text[line->length - 1] == '\r' ? "\r\n" : "\n";
    const struct case_tally *tally =
        index_find(&update->causes->cases, baseline_line_name(strdupa(line->text)));
    bool outdated =
        tally && (lost_its_entry(tally) || (needs_entry(tally) && tally->worst != tally->expected));
    if (outdated) {
        rewrite_entry(update, tally, line->text);
        return true;
    }
    fprintf(update->out, "%s%s", line->text, line->terminated ? "\n" : "");
    update->line_is_open = !line->terminated;
    extend_cause(update, line->text);
    return true;
}

static void add_cause(struct update *update, const struct cause *cause)
{
    bool wanted = false;
    for (size_t i = 0; i < cause->case_count; i++)
        wanted |= is_new_entry(update, cause->cases[i]);
    if (!wanted)
        return;

    close_line(update);
    if (ftell(update->out) > 0)
        fputs(update->newline, update->out);
    struct result result = kept_open(&cause->simplest);
    print_text(update->out, "# %.16s: %s: %.300s", broken_rule(&result), cause_title(cause),
               result.reason);
    fputs(update->newline, update->out);
    print_text(update->out, CAUSE_MARK "%.300s%.100s",
               json_object_get(result.record, "cause") ? cause->key : "not recorded",
               update->label);
    fputs(update->newline, update->out);
    result_close(&result);
    add_entries(update, cause);
}

/* Through a new file beside the real one, so that a full disk or a kill loses nothing. */
static bool replace_file(const char *path, const char *text, struct problem *problem)
{
    char *real = realpath(path, NULL);
    char *draft = format_text("%s.%d.new", real ? real : path, getpid());
    struct stat old;
    FILE *file = open_output(draft, problem);
    if (file && stat(path, &old) == 0)
        fchmod(fileno(file), old.st_mode);
    if (file)
        fputs(text, file);
    bool ok = file && close_output(file, draft, problem) &&
              (rename(draft, real ? real : path) == 0 ||
               complain(problem, "cannot replace %s: %s", path, strerror(errno)));
    if (!ok)
        unlink(draft);
    free(draft);
    free(real);
    return ok;
}

bool update_baseline(const char *path, const struct causes *causes, const char *label,
                     struct problem *problem)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return complain(problem, "cannot update %s, which is not a regular file", path);
    FILE *file = exists ? fopen(path, "re") : NULL;
    if (exists && !file)
        return complain(problem, "cannot read %s: %s", path, strerror(errno));

    struct capture capture;
    struct update update = {causes, label, capture_start(&capture), "\n"};
    bool ok = !file || read_lines(file, path, EXPECTATION_LINE_LIMIT, take_line, &update, problem);
    if (file)
        fclose(file);
    for (size_t i = 0; i < causes->unexpected; i++)
        add_cause(&update, causes->sorted[i]);
    char *text = capture_finish(&capture);
    if (ok && (!exists || update.added + update.changed + update.removed > 0))
        ok = replace_file(path, text, problem);
    if (ok)
        print_line(stdout, "%s: %zu added, %zu changed, %zu removed", path, update.added,
                   update.changed, update.removed);
    free(text);
    index_free(&update.listed);
    return ok;
}
