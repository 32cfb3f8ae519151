/* Builds a reproducer with $CC, or cc, and runs it on the drivers and layers that are in use. */
#pragma once

#include "orchestrator/reproduce/program.h"

enum showing {
    SHOWING_NO_COMPILER,
    SHOWING_NOT_BUILT,
    SHOWING_FAULT,
    SHOWING_NO_FAULT,
    SHOWING_OTHER, /* it could not run, or ended in another way than the case did */
};

/* Its texts last until run_cleanups(). */
struct proof {
    enum showing showing;
    const char *ending; /* such as "exited with status 1" */
    const char *output; /* the end of what it, or else the compiler, printed */
};

/* `folder` is for the files that it makes. */
struct proof prove(const char *folder, const char *source, enum symptom symptom, double seconds);
/* The program that prove() built last, once more. */
struct proof prove_again(const char *folder, enum symptom symptom, double seconds);

void write_text(const char *folder, const char *name, const char *text);
