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

/* The driver broke a rule. */
_Noreturn void fail_case(const char *format, ...) PRINTF_LIKE(1, 2);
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

#define CHECK(condition) ((condition) ? (void)0 : fail_case("expected %s", #condition))
#define CHECK_EQ(actual, expected)                                                                 \
    check_equal((int64_t)(actual), (int64_t)(expected), #actual, #expected)
void check_equal(int64_t actual, int64_t expected, const char *actual_text,
                 const char *expected_text);

/* For calls into the system that return -1 and set errno. Yields the call's value. */
#define SYSTEM_OK(call) check_system((call), #call)
long check_system(long result, const char *call);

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
/* Runs everything deferred so far, each as an attempt of its own. */
void run_cleanups(struct outcome *outcome);

/*
 * Names the driver call about to be made, so that a crash or hang in it can be attributed.
 * `text` is where the name goes: memory that the supervising process can read.
 */
void note_call(const char *call);
void record_calls_in(char text[CALL_TEXT_SIZE]);
/* The driver function in the source text of a call: "clFinish" for "khr->clFinish(queue)". */
const char *called_function(const char *call);
