/* Text for people, which stays text whatever bytes a user or a driver supplied. */
#pragma once

#include <stddef.h>
#include <stdio.h>

#include "shared/util.h"

/* As fprintf, with control characters and bytes beyond ASCII as visible escapes. */
void print_text(FILE *out, const char *format, ...) PRINTF_LIKE(2, 3);
/* The same, and then a newline. */
void print_line(FILE *out, const char *format, ...) PRINTF_LIKE(2, 3);
/* The last `limit` lines of `text`: the first after `label`, and the others aligned with it. */
void print_last_lines(FILE *out, const char *label, const char *text, size_t limit);
/* One word for a shell, quoted only if it has to be. */
void print_shell_word(FILE *out, const char *word);

/* The caller frees it. */
char *format_text(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
/* Adds an item to a list that is separated by commas. The list starts as NULL. */
void append_choice(char **list, const char *choice);

/* Collects what is printed to a stream as a string, which the caller frees. */
struct capture {
    FILE *stream;
    char *text;
    size_t size;
};
FILE *capture_start(struct capture *capture);
char *capture_finish(struct capture *capture);
/* The same, but it lasts until run_cleanups(). */
char *capture_for_case(struct capture *capture);
