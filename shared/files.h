/* Reading by bounded lines, and writing with every error noticed. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#include "shared/problem.h"

struct line {
    const char *path;
    size_t number;
    char *text; /* without its newline; may hold NULs */
    size_t length;
    bool terminated;
    off_t end; /* the offset after it */
};

typedef bool line_visitor(struct line *line, void *context, struct problem *problem);

/* Stops at the first line that `visit` refuses or that has more than `limit` bytes. */
bool read_lines(FILE *file, const char *path, size_t limit, line_visitor *visit, void *context,
                struct problem *problem);
/* As complain(), after the file and number of the line. */
bool complain_at(struct problem *problem, const struct line *line, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The caller frees it. */
char *path_in(const char *folder, const char *name);
/* As mkdir -p. */
bool make_folder(const char *folder, struct problem *problem);

FILE *open_output(const char *path, struct problem *problem);
/* Refuses if any write to the file failed. */
bool close_output(FILE *file, const char *path, struct problem *problem);
