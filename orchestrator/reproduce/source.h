/* reproducer.c */
#pragma once

#include "orchestrator/reproduce/program.h"

struct source_form {
    const char *heading;   /* lines of any text, for the first comment */
    bool trims_kernels;    /* of those that the program never makes */
    unsigned hang_seconds; /* after which a call counts as hung */
};

/* Lasts until run_cleanups(). */
const char *source_of(const struct program *program, struct source_form form);
