/* Any bytes as C source. */
#pragma once

#include <stdio.h>

/* With its quotes. The result is ASCII, and holds no trigraph and no mark of a trace. */
void print_string_literal(FILE *out, const char *text, size_t length);
