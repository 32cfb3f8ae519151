/*
 * FOLDER/results.jsonl: a run record, case records as they arrive, and an end record if the run
 * was completed. Every report derives from it.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "orchestrator/results/reader.h"
#include "orchestrator/results/verdict.h"
#include "shared/problem.h"

struct journal;

/*
 * Makes the folder and its parents, and writes `run`, a run_record(). Refuses a folder that holds
 * results or has another writer. The lock is this process's alone: children do not keep it.
 */
struct journal *journal_create(const char *folder, const json_t *run, struct problem *problem);

/*
 * Goes on with the run in `folder`, which must match `run`, after showing `visit` every result
 * that it holds. Drops a torn last line. With no run there yet, it is journal_create().
 */
struct journal *journal_resume(const char *folder, const json_t *run, result_visitor *visit,
                               void *context, struct problem *problem);

/*
 * Takes a record of run_case() that has been through expectations_judge(). Unless it passed
 * or skipped it should have "rerun", a shell command. After an error the file is still resumable.
 */
bool journal_append(struct journal *journal, const json_t *record, struct problem *problem);

/* Includes the results from before a resume. */
const struct tally *journal_tally(const struct journal *journal);
int journal_exit_status(const struct journal *journal);

/* Of this sitting: a resumed run counts afresh. */
struct run_cost {
    double seconds;
    size_t driver_starts;
};

/* For a complete run: writes the CSV files and the end record. */
bool journal_finish(struct journal *journal, struct run_cost cost, struct problem *problem);
void journal_close(struct journal *journal);
