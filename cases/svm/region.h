/*
 * SVM with a model on the host. Each helper does to the model what it asks of the driver, and a
 * check compares the whole allocation, so every byte outside a range is that range's guard.
 */
#pragma once

#include "cases/fixture/commands.h"

struct grain {
    cl_svm_mem_flags flags;
    bool from_malloc;
};
extern const struct grain coarse_grain, fine_grain, atomic_grain, host_memory;

/* Entries of a table of cases, one for each kind of sharing. The argument is the grain. */
#define BUFFER_GRAIN_CASES(name, why, rules, run)                                                  \
    {name ".coarse", why, rules, "svm_coarse", run, .argument = &coarse_grain},                    \
    {                                                                                              \
        name ".fine", why, rules, "svm_fine", run, .argument = &fine_grain                         \
    }
#define EVERY_GRAIN_CASES(name, why, rules, run)                                                   \
    BUFFER_GRAIN_CASES(name, why, rules, run),                                                     \
    {                                                                                              \
        name ".system", why, rules " CL-SVM-07", "svm_system", run, .argument = &host_memory       \
    }

#define WORDS_FILE "svm/words.cl"
enum {
    WORD = sizeof(cl_uint),
    PAGE = 4096,
    LARGEST_TYPE = 128,
    REGION_SIZE = 3 * PAGE + 5 * WORD, /* the last page is partial */
    LARGE_SIZE = (17 << 20) + 5 * WORD,
    WORK_ITEMS = 64,
};

struct region {
    const struct grain *grain;
    uint8_t *bytes;
    uint8_t *model;
    size_t size;
};

struct range {
    size_t offset, size;
};

/* All three start out holding a new pattern. make_region() has the case's grain. */
struct region *make_region(const struct fixture *f);
struct region *make_region_of(const struct fixture *f, const struct grain *grain, size_t size);
struct region *region_over(const struct fixture *f, const struct grain *grain, void *bytes,
                           size_t size);

struct range whole(const struct region *region);
/* A seeded range of whole units. Sizes around powers of two, and both ends, come up often. */
struct range pick_range(const struct fixture *f, size_t limit, size_t unit);

/* Bracket the host's access: a blocking map and an unmap for coarse grain, else only a finish. */
void begin_access(const struct fixture *f, const struct region *region, cl_map_flags flags);
void end_access(const struct fixture *f, const struct region *region);

/* The host writes a new pattern. scribble() is for memory that the host may already touch. */
void scribble(const struct fixture *f, struct region *region, struct range range);
void host_writes(const struct fixture *f, struct region *region);

/* A kernel of the form (words, step, count), set up for the range. */
struct job {
    cl_kernel kernel;
    struct transform step;
};
struct job make_job(const struct fixture *f, cl_kernel kernel, void *words, size_t size);
struct job transform_job(const struct fixture *f, const struct region *region, struct range range);
void transform_bytes(uint8_t *bytes, struct range range, struct transform step);
cl_event kernel_transforms(const struct fixture *f, struct region *region, struct range range,
                           cl_event after);

/* expect_range() looks at once, at memory that the host may already touch. */
#define expect_range(...) expect_range_at(SOURCE_LINE, __VA_ARGS__)
void expect_range_at(const char *source, const struct region *region, struct range range,
                     const char *when);
#define expect_region(...) expect_region_at(SOURCE_LINE, __VA_ARGS__)
void expect_region_at(const char *source, const struct fixture *f, const struct region *region,
                      const char *when);
/* Also shows that the device sees what the host does, by a kernel over all of it. */
void expect_shared(const struct fixture *f, struct region *region, const char *when);
char *after_range(const char *action, struct range range);
