/*
 * A driver may close an imported descriptor whenever it likes, but only once. A bystander
 * is a new file of the application's that takes the same number as soon as that is free.
 */
#pragma once

#include "orchestrator/stage/script.h"

struct bystander {
    struct actor *importer;
    int64_t number;
    struct handle *handle; /* NULL until it has the number */
    int64_t file;
    const char *since;
};

/* Brings the handle to its importer, and notes its number there. */
struct bystander await_number(struct handle *handle, struct actor *importer);
/* Takes the number, if the driver has closed it by now. `when` completes "closed it ...". */
void try_number(struct bystander *bystander, const char *when);
/* The same for the last time, once the imported object is gone. */
void take_number(struct bystander *bystander);
void expect_unharmed(const struct bystander *bystander);
