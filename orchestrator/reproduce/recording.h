/* A trace as read back: what every worker did, as statements of C over numbered variables. */
#pragma once

#include "shared/list.h"
#include "shared/trace/trace.h"

/* From 1, over all processes. In a statement's text it follows VARIABLE_MARK. */
typedef size_t variable_id;

struct variable {
    const char *stem;
    const char *declaration; /* %s stands for the name */
    const char *initial;     /* or NULL */
    const char *source;      /* OpenCL C, or NULL */
    enum variable_role role;
    size_t process;
    bool crosses; /* another process reads it */
};

/* Any text but `text` may be NULL. */
struct statement {
    size_t process;
    size_t turn;      /* rises with each step of any worker */
    const char *step; /* the name of that step */
    enum statement_kind kind;
    const char *text;
    const char *unshared; /* with nothing shared, if that differs; empty if it is then left out */
    const char *obstacle; /* why no reproducer can hold it */
    const char *verdict;  /* of a check that failed: "data", "expected" or "answered" */
    variable_id *defines; /* ends with 0 */
    const char *passes;   /* of a descriptor: "out" or "in" */

    /* Of a driver call. */
    const char *function;
    const char *lookup; /* the runtime's macro that finds it, if no loader exports it */
    variable_id code, result;
    const char *gave; /* NULL if it never returned */
    bool failed;
};

struct recorded_process {
    pid_t pid;
    const char *role;
    const char *name; /* the role as a constant of C */
    const char *wrap; /* its side's wrapper, or NULL */
    /* By the worker's own numbers. */
    LIST_OF(variable_id) variables;
    LIST_OF(size_t) statements;
    size_t turn;
    const char *step;
};

/* A worker may go on after one, as when a case tolerates it. */
struct recorded_failure {
    const char *reason;
    size_t process;
    size_t position;  /* how many statements came before it */
    bool has_verdict; /* the process's latest statement says what was expected */
};

struct recording {
    LIST_OF(struct recorded_process) processes;
    LIST_OF(struct variable) variables; /* entry 0 is unused */
    LIST_OF(struct statement) statements;
    LIST_OF(struct recorded_failure) failures;
    size_t first_process; /* of the last run, where a race made the script run several times */
    bool calibrates;      /* it holds the trials that measure a stall */
};

/* It lasts until run_cleanups(). Exits if the file is not a whole trace. */
struct recording *read_recording(const char *path);

/* The next variable of a text, moving `cursor` past it; 0 at the end. */
variable_id next_variable(const char **cursor);
bool text_names(const char *text, variable_id id);
bool statement_defines(const struct statement *statement, variable_id id);
