/* Names for variables, such as `mem` and `mem2`. */
#pragma once

#include "orchestrator/reproduce/recording.h"

struct names {
    const char **of; /* by variable; NULL for one that no statement has */
    bool *is_first;  /* whether it is the first to have its name */
};

/*
 * `reuses` gives a name out again once its variable is dead, which makes the rounds of a loop
 * alike. A code that nothing reads is named `unread_code`.
 */
struct names name_variables(const struct recording *recording, const struct statement *statements,
                            size_t count, bool reuses, const char *unread_code);

/* A statement's text with names for its variables. Its marks of data stay. */
char *spell_out(const struct names *names, const char *text);
/* Changes it in place, and yields it. */
char *without_marks(char *text);
