/* Shortens C, or OpenCL C, that defines each thing before its use. */
#pragma once

#include <stdbool.h>

/*
 * `source` without the paragraphs that define only what neither `users` nor a kept paragraph names.
 * A paragraph starts at the left margin after a blank line. Lasts until run_cleanups().
 */
char *used_paragraphs(const char *source, const char *users);

bool has_word(const char *text, const char *word);
