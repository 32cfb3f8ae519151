/*
 * Runs the real program through bash, in a scratch folder of each test's own. Scripts have
 * `handoff` on the PATH, and in $CASE a quick case that passes on any Vulkan driver.
 */
#pragma once

#include <jansson.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <cmocka.h>

#include "shared/fields.h"
#include "shared/util.h"

/* A test that also fails if it leaves a process behind. */
#define PROGRAM_TEST(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)
int enter_scratch(void **state);
int leave_scratch(void **state);

/* Standard output and standard error go to one file. To signal the program, start with `exec`. */
pid_t start_script(const char *format, ...) PRINTF_LIKE(1, 2);
bool script_is_running(pid_t script);
/* The exit status, or minus the signal that ended it. */
int finish_script(pid_t script);
/* Runs a script to its end, which must have this status. */
void expect_status(int status, const char *format, ...) PRINTF_LIKE(2, 3);

/* These concern the last script that finished. */
const char *output(void);
void expect_output(const char *part);
void expect_no_output(const char *part);

/* The case records of out/results.jsonl. They last until the next call or the end of the test. */
const json_t *case_records(void);
size_t count_status(const json_t *records, const char *status);
/* No case and repeat has two results, and there are this many. */
void expect_one_result_each(const json_t *records, size_t planned);
/* Waits until out/results.jsonl has this many lines. False if the script ends first. */
bool wait_for_lines(pid_t script, size_t lines);
size_t journal_lines(void);

/* Orphans are adopted by the test, so this sees every descendant. */
void expect_no_process_left(void);

/* From HANDOFF_TEST_SEED, or a fixed seed. */
unsigned random_below(unsigned limit);
