/* The text form of a script. docs/scripts.md describes it. */
#pragma once

#include <stdio.h>

#include "orchestrator/script/script.h"

#define SCRIPT_MAGIC "handoff-script"
enum {
    SCRIPT_VERSION = 1,
    LARGEST_SCRIPT = 8 << 20,
    LONGEST_LINE = 1000,
};

/* NULL, with the refusal filled in, if the text is malformed. The model has yet to see it. */
struct script *parse_script(const char *text, size_t size, struct refusal *refusal);

/* `comment`, if any, goes under the first line. It may have several lines. */
void print_script(FILE *out, const struct script *script, const char *comment);
/* The same with no comment, as a string that the caller frees. */
char *script_text(const struct script *script);
/* With no indentation and no newline. */
void print_instruction(FILE *out, const struct script *script,
                       const struct instruction *instruction);
