/* Helpers for the tests of the reference layers. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <cmocka.h>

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
