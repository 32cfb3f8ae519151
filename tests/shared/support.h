/* What the tests of handoff's own parts share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/catalogue/check.h"

/* A test that also fails if it leaves a descriptor open. Whatever it deferred is cleaned up. */
#define COUNTED_TEST(test) cmocka_unit_test_setup_teardown(test, begin_counting, end_counting)
int begin_counting(void **state);
int end_counting(void **state);
size_t open_descriptors(void);

/* From HANDOFF_TEST_SEED, or a fixed seed. Each test starts the sequence again. */
uint64_t any_number(void);
size_t any_below(size_t limit);

void expect_part(const char *text, const char *part);
