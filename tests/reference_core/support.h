/* Helpers for the tests of the reference layers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <cmocka.h>

/* A test that fails on any misuse report that it does not expect. */
#define STRICT_TEST(test) cmocka_unit_test_setup_teardown(test, capture_reports, restore_stderr)
int capture_reports(void **state);
int restore_stderr(void **state);

/* Exactly one report has arrived since the last call, and it contains `text`. */
void expect_misuse(const char *text);

bool is_open(int fd);
bool is_readable(int fd, int timeout_ms);

struct usage {
    int descriptors, threads;
};
struct usage current_usage(void);

/* Waiter threads end shortly after their last callback, so this gives them time. */
void expect_usage_returns_to(struct usage before);

void expect_clean_exit(pid_t child);
void kill_child(pid_t child);
