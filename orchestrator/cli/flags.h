/* Command lines described as tables, from which parsing, --help and errors all follow. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/text.h"

enum {
    MAX_FLAGS = 48 /* of one command */
};

struct flag {
    const char *name;  /* without the dashes; a table ends with an entry that has none */
    const char *value; /* what --help calls the value, or NULL if the flag takes none */
    const char *help;
    void (*parse)(const struct flag *flag, const char *text);
    void *target;
    uint32_t limit; /* for flag_count */
};

/* Parsers, by the type of their target. */
void flag_switch(const struct flag *flag, const char *text);  /* bool */
void flag_text(const struct flag *flag, const char *text);    /* const char * */
void flag_count(const struct flag *flag, const char *text);   /* uint32_t, from 1 to the limit */
void flag_seconds(const struct flag *flag, const char *text); /* double, up to a day */
void flag_words(const struct flag *flag, const char *text);   /* struct words; free its items */

struct syntax {
    const char *operands; /* as in "[GLOB...]", or NULL if the command takes none */
    const char *summary;
    const struct flag *flags;
    bool operands_end_flags; /* the operands are another program's command line */
};

/* argv[0] is the command's name. Returns the operands; exits on --help and on bad usage. */
struct words parse_flags(int argc, char **argv, const struct syntax *syntax);
