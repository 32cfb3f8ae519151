/* Helpers for tests that read and write files. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>

#include "orchestrator/results/run_record.h"

/* A test that starts in an empty folder, which is removed afterwards. */
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

void put_bytes(const char *path, const void *bytes, size_t size);
void put_text(const char *path, const char *text);
/* Valid until the next call. */
const char *text_of_file(const char *path);

void assert_holds(const char *text, const char *part);

struct run_description plain_run(void);
json_t *case_record(const char *name, const char *status);
