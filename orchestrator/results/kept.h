/* A result kept for later as its line of JSON, which takes a tenth of the memory of the tree. */
#pragma once

#include "orchestrator/results/verdict.h"

struct kept_result {
    char *line;
    char *name;
    json_int_t repeat;
    enum status status;
    enum verdict verdict;
    bool suite_error;
};

struct kept_result keep_result(const struct result *result);
void kept_free(struct kept_result *kept);

/* The whole result again, until result_close(). */
struct result kept_open(const struct kept_result *kept);
void result_close(struct result *result);
