/*
 * How a case ends. Helpers fail by themselves, so case bodies have no error branches: ending a
 * case jumps back to attempt(), and whatever was deferred is then cleaned up. Main thread only.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/catalogue/outcome.h"
#include "shared/util.h"

#define SOURCE_LINE __FILE__ ":" DIGITS_OF(__LINE__)
#define DIGITS_OF(number) TEXT_OF(number)
#define TEXT_OF(token) #token
/* The same from the project's root, wherever and however the compiler was started. */
const char *from_root(const char *source);

/* What a check knows of a failure: struct failure, with NULL for what it does not know. */
struct evidence {
    const char *source;
    enum failure_kind kind;
    enum mismatch_kind mismatch;
    const char *check; /* by default the format of the reason */
    const char *call;  /* a bare function gets its arguments from note_call() */
    const char *expected, *actual;
    const char *role, *api;
    const char *rule; /* by default one of the case's */
};

/* The driver broke a rule. fail_as() is for a kind that the reports should put first. */
#define fail_case(...) fail_as(FAILURE_BEHAVIOUR, __VA_ARGS__)
#define fail_as(kind, ...) fail_with(&(struct evidence){SOURCE_LINE, kind}, __VA_ARGS__)
_Noreturn void fail_with(const struct evidence *evidence, const char *format, ...)
    PRINTF_LIKE(2, 3);
/* A named capability is not advertised. */
_Noreturn void skip_case(const char *format, ...) PRINTF_LIKE(1, 2);
/* The case could not have seen the fault it looks for. */
_Noreturn void inconclusive(const char *format, ...) PRINTF_LIKE(1, 2);
/* handoff itself, or the system under it, is at fault. */
_Noreturn void suite_error(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void end_case(enum status status, const char *format, ...) PRINTF_LIKE(2, 3);
/* An advisory rule was broken. The case goes on, and at best ends as `warn`. */
void advise(const char *format, ...) PRINTF_LIKE(1, 2);
/* The case goes on, and if it passes, its latest remark is given as the reason. */
void remark(const char *format, ...) PRINTF_LIKE(1, 2);

#define CHECK(condition) ((condition) ? (void)0 : fail_check(SOURCE_LINE, #condition))
#define CHECK_EQ(actual, expected)                                                                 \
    check_equal(SOURCE_LINE, (int64_t)(actual), (int64_t)(expected), #actual, #expected)
_Noreturn void fail_check(const char *source, const char *condition);
void check_equal(const char *source, int64_t actual, int64_t expected, const char *actual_text,
                 const char *expected_text);

/* For calls into the system that return -1 and set errno. Yields the call's value. */
#define SYSTEM_OK(call) check_system((call), #call)
_Noreturn void fail_system(const char *call);
static inline long check_system(long result, const char *call)
{
    if (result == -1)
        fail_system(call);
    return result;
}

/* Cleanups run in reverse order when the case ends, however it ends. */
void defer(void (*cleanup)(void *), void *argument);
/* Zeroed memory that lasts until the case ends. */
void *case_alloc(size_t size) __attribute__((returns_nonnull));
char *case_printf(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
/* Zeroed memory that the caller frees. */
void *must_alloc(size_t size) __attribute__((returns_nonnull));

/*
 * Runs `body` and returns whether it reached its end. Start `outcome` zeroed: it keeps the first
 * thing that ended an attempt, or else the first advice. Attempts nest.
 */
bool attempt(void (*body)(void *), void *argument, struct outcome *outcome);
/* Gives the enclosing attempt the outcome of an inner one, ending it unless that is mild. */
void pass_on(const struct outcome *outcome);
/* Ends the enclosing attempt as an inner one ended, with a new reason. */
_Noreturn void end_again(const struct outcome *outcome, const char *format, ...) PRINTF_LIKE(2, 3);
/* Runs everything deferred so far, each as an attempt of its own. */
void run_cleanups(struct outcome *outcome);
/* For a forked process: what was deferred so far is its parent's to do. */
void forget_cleanups(void);

/*
 * Names the driver call about to be made, so that a crash or hang in it can be attributed. Give the
 * arguments too where a case varies them: a failure then says which were used.
 */
#define note_call(call) note_call_at(SOURCE_LINE, call)
#define note_arguments(...) note_call(case_printf(__VA_ARGS__))
void note_call_at(const char *source, const char *call);
/* Keeps the notes in memory that the supervising process can read, or with NULL in our own. */
void record_calls_in(struct call_note *note);
/* The call with its arguments, if it is a bare function and the latest note has them. */
const char *call_in_full(const char *call);
/* The driver function in the source text of a call: "clFinish" for "khr->clFinish(queue)". */
const char *called_function(const char *call);
