/*
 * The trace of a case: one file, to which the lane and its workers append records as lines of JSON.
 * orchestrator/reproduce/recording.c reads them. Nothing here does anything unless `tracing`.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

/* Marks in the C text of a record. Neither is ever part of a string literal there. */
#define VARIABLE_MARK '$' /* before a variable's number, or before an offer's name in braces */
#define DATA_MARK '`'     /* around data, which may differ between rounds that are otherwise alike */

/* What a statement does, which decides whether a reproducer needs it. */
enum statement_kind {
    KIND_QUERY,   /* it changes nothing */
    KIND_ACTION,  /* it may change the objects that it names */
    KIND_WRITE,   /* the host changes only the contents of memory */
    KIND_RELEASE, /* it ends the last object that it names */
    KIND_CHECK,   /* of data */
    KIND_ALWAYS,  /* no reproducer can do without it */
};

enum variable_role {
    ROLE_VALUE,  /* only the statement that sets it matters */
    ROLE_OBJECT, /* it has a state, which any call that names it may change */
    ROLE_HUB,    /* many calls name it, and hardly any changes it */
    ROLE_QUEUE,  /* what is submitted to it is ordered */
    ROLE_CODE,
};

extern bool tracing;

/* For this process and those that it forks. `path` must exist, and last; NULL stops. */
void trace_to(const char *path);
/* For the child that becomes a worker, and then for that worker. */
void trace_pass_to_worker(void);
bool trace_as_worker(void);

/* The arguments are those of json_pack(), for an object. A worker's record gets its pid. */
void trace_record(const char *format, ...);
/* The lane's own: C text for that worker to carry out, or a condition that it found false. */
void trace_statement(pid_t worker, const char *text);
void trace_verdict(pid_t worker, const char *condition);
