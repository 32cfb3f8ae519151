/* The records that cases are declared with, and the list of every case that follows from them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "shared/terms.h"
#include "shared/util.h"

struct fixture;
struct builder;
struct script;

/* A case that runs whole inside one OpenCL worker. */
struct single_process_case {
    const char *name;
    const char *why;   /* one sentence */
    const char *rules; /* ids, separated by spaces; the first dates the case (revision.h) */
    const char *needs; /* the fixture's capability names, separated by spaces */
    void (*run)(struct fixture *);
    /* Optional: runs afterwards in a fresh process, with the file that `run` saved. */
    void (*run_in_fresh_process)(struct fixture *);
    const void *argument;
    enum handle_type handle; /* of the memory that it imports, if any */
};

#define PAIR(producer, consumer) BIT((producer)*API_COUNT + (consumer))
enum {
    CL_TO_CL = PAIR(API_OPENCL, API_OPENCL),
    CL_TO_VK = PAIR(API_OPENCL, API_VULKAN),
    VK_TO_CL = PAIR(API_VULKAN, API_OPENCL),
    VK_TO_VK = PAIR(API_VULKAN, API_VULKAN),
};

/* Who exports the scenario's object, and whether a process boundary is crossed. */
enum arrangement {
    ANY_EXPORTER, /* the first of producer, consumer and a third process that can */
    PRODUCER_EXPORTS,
    CONSUMER_EXPORTS,
    THIRD_EXPORTS,
    CROSS_CONTEXT, /* cl-cl only: two contexts of one process */
    ARRANGEMENT_COUNT,
};
enum {
    EVERY_EXPORTER = BIT(PRODUCER_EXPORTS) | BIT(CONSUMER_EXPORTS) | BIT(THIRD_EXPORTS)
};

struct variant {
    const char *name;
    const void *argument;
};

/* Writes a script for several processes. It yields a case for each combination that fits. */
struct scenario {
    const char *name;
    const char *why;   /* one sentence */
    const char *rules; /* ids, separated by spaces; a case keeps those of the APIs in its pair */
    void (*run)(struct builder *);
    enum object_kind object;
    unsigned handles;               /* BIT(handle type); 0 means all that the object has */
    unsigned pairs;                 /* CL_TO_VK and so on; 0 means all that have the object */
    unsigned arrangements;          /* BIT(arrangement); 0 means ANY_EXPORTER */
    const struct variant *variants; /* ends with an entry that has no name */
    bool stress;                    /* named stress.* instead of interop.* */
    bool crowded; /* its further processes load drivers, so one lane takes all such cases */
    bool alone;   /* only the producer runs, sharing nothing: named process.API.* */
    bool live;    /* a benchmark, whose instructions run as they are written */
};

struct test_case {
    const char *name;
    const char *why;
    const char *rules;
    const char *needs;
    /* Exactly one of these three is set. */
    const struct single_process_case *single_process;
    const struct scenario *scenario;
    const struct script *script;
    const char *path; /* of the script's file */
    /* The rest describes a scenario's case. */
    enum api producer, consumer;
    enum handle_type handle;
    enum arrangement arrangement;
    const void *argument;
};

/* Every case, sorted by name. */
const struct test_case *all_cases(size_t *count);
const struct test_case *find_case(const char *name);

void register_single_process_cases(const struct single_process_case *records, size_t count);
void register_scenarios(const struct scenario *scenarios, size_t count);

/* A file of cases ends with one of these, and no other file needs to know of it. */
#define REGISTER_SINGLE_PROCESS_CASES(table) REGISTER_WITH(register_single_process_cases, table)
#define REGISTER_SCENARIOS(table) REGISTER_WITH(register_scenarios, table)
#define REGISTER_WITH(function, table)                                                             \
    __attribute__((constructor)) static void announce_##table(void)                                \
    {                                                                                              \
        function(table, COUNT_OF(table));                                                          \
    }                                                                                              \
    _Static_assert(COUNT_OF(table) > 0, "the table is empty")
