#include "orchestrator/run/caselist.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "orchestrator/results/expectations.h"
#include "shared/exit_status.h"
#include "shared/files.h"

/* A line is read as a baseline's is, so the CSV files of a run are lists too. */
static bool take_name(struct line *line, void *names, struct problem *problem)
{
    if (!is_plain_line(line, problem))
        return false;
    char *name = baseline_line_name(line->text);
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    if (*name && !find_case(name))
        return complain_at(problem, line, "no case is named '%.200s'; give one whole name a line",
                           name);
    if (*name)
        json_object_set_new(names, name, json_true());
    return true;
}

void caselist_load(json_t *names, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        give_up("cannot read %s: %s", path, strerror(errno));
    struct problem problem;
    if (!read_lines(file, path, EXPECTATION_LINE_LIMIT, take_name, names, &problem))
        give_up("%s", problem.text);
    fclose(file);
    if (json_object_size(names) == 0)
        give_up("%s names no case", path);
}
