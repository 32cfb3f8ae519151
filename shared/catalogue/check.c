#include "shared/catalogue/check.h"

#include <bsd/string.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/trace/notes.h"

enum {
    EXIT_SUITE_ERROR = 2
};

struct frame {
    jmp_buf exit;
    struct outcome *outcome;
    struct frame *outer;
};

struct cleanup {
    void (*run)(void *);
    void *argument;
    struct cleanup *earlier;
};

static struct frame *innermost;
static struct cleanup *latest_cleanup;
static struct call_note own_note, *latest_call = &own_note;

/* The first failure explains the later ones, and nothing milder may hide it. */
static bool outranks(enum status later, enum status earlier)
{
    if (is_failure(earlier))
        return false;
    return is_failure(later) || earlier == STATUS_PASS ||
           (earlier == STATUS_WARN && later == STATUS_INCONCLUSIVE);
}

const char *from_root(const char *source)
{
    size_t root = strlen(__FILE__) - strlen("shared/catalogue/check.c");
    return strncmp(source, __FILE__, root) == 0 ? source + root : source;
}

static void record(struct outcome outcome, const char *format, va_list arguments)
{
    vsnprintf(outcome.reason, sizeof outcome.reason, format, arguments);
    if (!innermost) {
        fprintf(stderr, "handoff: %s\n", outcome.reason);
        exit(EXIT_SUITE_ERROR);
    }
    if (outcome.status == STATUS_FAIL)
        NOTE(failed, outcome.reason);
    if (!*outcome.failure.check)
        strlcpy(outcome.failure.check, format, sizeof outcome.failure.check);
    if (outranks(outcome.status, innermost->outcome->status))
        *innermost->outcome = outcome;
}

#define RECORD(outcome, format)                                                                    \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        record(outcome, format, arguments);                                                        \
        va_end(arguments);                                                                         \
    } while (0)
#define AS(...) ((struct outcome){__VA_ARGS__})

void end_case(enum status status, const char *format, ...)
{
    RECORD(AS(status), format);
    longjmp(innermost->exit, 1);
}

void end_again(const struct outcome *outcome, const char *format, ...)
{
    RECORD(*outcome, format);
    longjmp(innermost->exit, 1);
}

#define KEEP(field, text) strlcpy(failure.field, evidence->field ? (text) : "", sizeof failure.field)

static struct failure failure_of(const struct evidence *evidence)
{
    struct failure failure = {evidence->kind, evidence->mismatch};
    KEEP(check, evidence->check);
    KEEP(source, from_root(evidence->source));
    KEEP(call, call_in_full(evidence->call));
    KEEP(expected, evidence->expected);
    KEEP(actual, evidence->actual);
    KEEP(role, evidence->role);
    KEEP(api, evidence->api);
    KEEP(rule, evidence->rule);
    return failure;
}

void fail_with(const struct evidence *evidence, const char *format, ...)
{
    RECORD(AS(STATUS_FAIL, .failure = failure_of(evidence)), format);
    longjmp(innermost->exit, 1);
}

void skip_case(const char *format, ...)
{
    RECORD(AS(STATUS_SKIP), format);
    longjmp(innermost->exit, 1);
}

void inconclusive(const char *format, ...)
{
    RECORD(AS(STATUS_INCONCLUSIVE), format);
    longjmp(innermost->exit, 1);
}

void suite_error(const char *format, ...)
{
    RECORD(AS(STATUS_FAIL, .suite_error = true), format);
    longjmp(innermost->exit, 1);
}

void advise(const char *format, ...)
{
    RECORD(AS(STATUS_WARN), format);
}

void remark(const char *format, ...)
{
    RECORD(AS(STATUS_PASS), format);
}

void fail_check(const char *source, const char *condition)
{
    fail_with(&(struct evidence){source, FAILURE_BEHAVIOUR, .check = condition}, "expected %s",
              condition);
}

void check_equal(const char *source, int64_t actual, int64_t expected, const char *actual_text,
                 const char *expected_text)
{
    if (actual == expected)
        return;
    NOTE(expected, "%v == %d", actual, expected);
    fail_with(&(struct evidence){source, FAILURE_BEHAVIOUR, .check = actual_text,
                                 .expected = case_printf("%" PRId64, expected),
                                 .actual = case_printf("%" PRId64, actual)},
              "%s is %" PRId64 " (0x%" PRIx64 "), expected %s, which is %" PRId64, actual_text,
              actual, (uint64_t)actual, expected_text, expected);
}

void fail_system(const char *call)
{
    suite_error("%.*s: %s%s", (int)strcspn(call, "("), call, strerror(errno),
                errno == EMFILE ? "; raise the limit with ulimit -n" : "");
}

void *must_alloc(size_t size)
{
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        suite_error("no host memory for %zu bytes", size);
    return memory;
}

void defer(void (*cleanup)(void *), void *argument)
{
    struct cleanup *entry = must_alloc(sizeof *entry);
    *entry = (struct cleanup){cleanup, argument, latest_cleanup};
    latest_cleanup = entry;
}

void *case_alloc(size_t size)
{
    void *memory = must_alloc(size);
    defer(free, memory);
    NOTE(allocated, memory, size);
    return memory;
}

char *case_printf(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        suite_error("no host memory for text");
    defer(free, text);
    return text;
}

bool attempt(void (*body)(void *), void *argument, struct outcome *outcome)
{
    struct frame frame = {.outcome = outcome, .outer = innermost};
    innermost = &frame;
    if (setjmp(frame.exit) != 0) {
        innermost = frame.outer;
        return false;
    }
    body(argument);
    innermost = frame.outer;
    return true;
}

void pass_on(const struct outcome *outcome)
{
    if (outcome->status == STATUS_WARN)
        advise("%s", outcome->reason);
    else if (outcome->status != STATUS_PASS)
        end_again(outcome, "%s", outcome->reason);
    else if (outcome->reason[0])
        remark("%s", outcome->reason);
}

void run_cleanups(struct outcome *outcome)
{
    while (latest_cleanup) {
        struct cleanup entry = *latest_cleanup;
        free(latest_cleanup);
        latest_cleanup = entry.earlier;
        attempt(entry.run, entry.argument, outcome);
    }
}

void forget_cleanups(void)
{
    latest_cleanup = NULL;
}

void record_calls_in(struct call_note *note)
{
    latest_call = note ? note : &own_note;
}

/* Finds the first name that starts with "cl" or "vk", past any macro or structure around it. */
static int find_function(const char **call)
{
    static const char name_characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    for (const char *at = *call; *at;) {
        size_t length = strspn(at, name_characters);
        if (length > 2 && isupper(at[2]) && (!strncmp(at, "cl", 2) || !strncmp(at, "vk", 2))) {
            *call = at;
            return (int)length;
        }
        at += length ? length : 1;
    }
    return (int)strcspn(*call, "(");
}

const char *called_function(const char *call)
{
    int length = find_function(&call);
    return case_printf("%.*s", length, call);
}

void note_call_at(const char *source, const char *call)
{
    strlcpy(latest_call->source, from_root(source), sizeof latest_call->source);
    strlcpy(latest_call->text, call, sizeof latest_call->text);
}

const char *call_in_full(const char *call)
{
    size_t length = strlen(call);
    bool noted = strncmp(latest_call->text, call, length) == 0 && latest_call->text[length] == '(';
    return noted ? latest_call->text : call;
}
