/* Which fault this process has, and the record that it was reached. */
#pragma once

#include <stdbool.h>

#include "layers/faults/table/table.h"

#define SELECTED(name) is_selected(FAULT_ID_##name)

/*
 * True if `name` is selected, and then records that it was reached. It goes last in a condition,
 * so that only a call whose behaviour really changes counts.
 */
#define INJECT(name) inject(FAULT_ID_##name)
/* The same, on every nth opportunity only. */
#define INJECT_EVERY(n, name) (SELECTED(name) && is_nth_opportunity(n) && mark_reached())

enum {
    SOMETIMES = 50,
    EVENTUALLY = 200,
};

/* FAULT_COUNT if there is none. */
enum fault_id selected_fault(void);
/* These two are also true of the variation beneath the fault, which never counts as reached. */
bool is_selected(enum fault_id id);
bool inject(enum fault_id id);
/* Always true. */
bool mark_reached(void);
bool is_nth_opportunity(unsigned n);

_Noreturn void crash(void);
_Noreturn void hang(void);
/* Runs `handler` in exit(), even if the loader has closed the layer by then. */
void at_process_exit(void (*handler)(void));
/* The delay of a slow driver. */
void dawdle(void);
/* Makes a UUID that no other process sees. */
void personalize_uuid(void *uuid);
/* A result, or else a crash: a fault layer that runs out of memory has nothing to show. */
void *allocated(void *result);
