/* What the two halves of the parser share: parse.c reads lines, and values.c their words. */
#pragma once

#include <setjmp.h>

#include "orchestrator/script/script.h"
#include "orchestrator/script/syntax.h"

struct parser {
    struct script *script;
    struct refusal *refusal; /* its line is the one being read */
    jmp_buf escape;
};

_Noreturn void malformed(struct parser *parser, const char *format, ...) PRINTF_LIKE(2, 3);

/* Sets the field from one word, which it may change. For a list, adds one name to it. */
void parse_value(struct parser *parser, struct instruction *instruction, const struct field *field,
                 char *word);
/* Whether a line may start with this word, so that no process may have it as its name. */
bool is_keyword(const char *word);
