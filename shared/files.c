#include "shared/files.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "shared/catalogue/check.h"

/* Returns the byte that ended the line: a newline, EOF, or the first beyond the limit. */
static int fill_line(FILE *file, size_t limit, struct line *line)
{
    int byte;
    line->length = 0;
    while ((byte = getc_unlocked(file)) != EOF && byte != '\n' && line->length < limit)
        line->text[line->length++] = (char)byte;
    line->text[line->length] = '\0';
    line->terminated = byte == '\n';
    line->end += line->length + line->terminated;
    line->number++;
    return byte;
}

bool read_lines(FILE *file, const char *path, size_t limit, line_visitor *visit, void *context,
                struct problem *problem)
{
    /* Only the pages that a line reaches are ever touched. */
    struct line line = {.path = path, .text = must_alloc(limit + 1), .terminated = true};
    bool ok = true;
    while (ok && line.terminated) {
        int last = fill_line(file, limit, &line);
        if (ferror(file))
            ok = complain(problem, "cannot read %s: %s", path, strerror(errno));
        else if (last != EOF && last != '\n')
            ok = complain_at(problem, &line, "the line is over the limit of %zu bytes", limit);
        else if (line.terminated || line.length > 0)
            ok = visit(&line, context, problem);
    }
    free(line.text);
    return ok;
}

bool complain_at(struct problem *problem, const struct line *line, const char *format, ...)
{
    char cause[sizeof problem->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return complain(problem, "%s:%zu: %s", line->path, line->number, cause);
}

char *path_in(const char *folder, const char *name)
{
    size_t length = strlen(folder);
    char *path = must_alloc(length + strlen(name) + 2);
    sprintf(path, "%s%s%s", folder, length > 0 && folder[length - 1] != '/' ? "/" : "", name);
    return path;
}

bool make_folder(const char *folder, struct problem *problem)
{
    if (!*folder)
        return complain(problem, "the name of the output folder is empty");

    char *path = path_in(folder, "");
    bool ok = true;
    for (char *slash = path; ok && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            ok = complain(problem, "cannot make the folder %s: %s", path, strerror(errno));
        *slash = '/';
    }
    free(path);
    return ok;
}

FILE *open_output(const char *path, struct problem *problem)
{
    FILE *file = fopen(path, "we");
    if (!file)
        complain(problem, "cannot write %s: %s", path, strerror(errno));
    return file;
}

bool close_output(FILE *file, const char *path, struct problem *problem)
{
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return complain(problem, "cannot write %s: %s", path, strerror(errno));
    return true;
}
