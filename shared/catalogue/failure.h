/* A failure as a record, from which its cause follows. Plain data: it crosses sockets. */
#pragma once

#include <stdbool.h>

/* In the order in which reports show them. */
enum failure_kind {
    FAILURE_UNSTATED,
    FAILURE_DATA,
    FAILURE_ORDER,
    FAILURE_CRASH,
    FAILURE_HANG,
    FAILURE_LEAK,
    FAILURE_REFUSAL,    /* a valid call gave an error */
    FAILURE_BEHAVIOUR,  /* a wrong answer, or anything else that a check saw */
    FAILURE_ERROR_CODE, /* an invalid call succeeded, or gave another error */
    FAILURE_KIND_COUNT,
};

enum mismatch_kind {
    MISMATCH_NONE,
    MISMATCH_STALE,
    MISMATCH_NEVER_WRITTEN,
    MISMATCH_DISPLACED,
    MISMATCH_CORRUPT,
    MISMATCH_KIND_COUNT,
};

extern const char *const failure_kind_names[FAILURE_KIND_COUNT];
extern const char *const mismatch_kind_names[MISMATCH_KIND_COUNT];

/* A driver call. Either text may be empty. */
struct call_note {
    char source[64]; /* FILE:LINE */
    char text[320];  /* the function, and its arguments where they are known */
};

/* Any text may be empty. */
struct failure {
    enum failure_kind kind;
    enum mismatch_kind mismatch;
    char check[128]; /* what tells the check from others, free of any value that it saw */
    char source[64];
    char call[320];
    char expected[128], actual[64];
    char role[48], api[8]; /* of the worker */
    char rule[16];
};

/* For one that was received: whether every kind is known and every text ends. */
bool failure_is_well_formed(const struct failure *failure);
