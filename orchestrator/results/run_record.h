/* The first record of results.jsonl: what was run, on what. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/problem.h"

enum {
    RESULTS_FORMAT = 1
};

struct run_description {
    const char *version; /* handoff's */
    uint64_t seed;
    const json_t *devices;       /* one entry for each end that has a device */
    const json_t *failed_probes; /* for each API that the cases need and whose probe failed, why */
    bool emulated;               /* a reference layer is loaded */
    bool validate;
    const char *fault; /* or NULL */
    unsigned repeat;
    unsigned fraction, fraction_start; /* 1 and 1 without sharding */
    uint64_t selection;    /* mix_seed_text() over the selected names, before sharding */
    uint64_t expectations; /* expectations_digest() */
    size_t planned;        /* how many case records this shard will hold */
};

json_t *run_record(const struct run_description *run);
uint64_t run_seed(const json_t *run);
json_t *run_failed_probes(const json_t *run);

/* An entry of `devices` as "vulkan", or as "consumer vulkan" if it serves one side. Static text. */
const char *end_label(const json_t *device);
/* What started its workers, as ", from PROGRAM, under WRAP" or "". The caller frees it. */
char *end_origin(const json_t *device);

/* Refuses a newer format, and a record that lacks a field. */
bool run_check(const json_t *run, struct problem *problem);

/* Each returns NULL if the two runs fit, or else what differs, such as "--seed". */
const char *run_resume_obstacle(const json_t *earlier, const json_t *later);
const char *run_merge_obstacle(const json_t *one, const json_t *other);
