/* Seeded mutation of sample inputs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    INPUT_CAPACITY = 16 * 1024
};

struct input {
    char bytes[INPUT_CAPACITY];
    size_t size;
};

/* Starts from HANDOFF_FUZZ_SEED (default 1). Returns `quick` times HANDOFF_FUZZ_SCALE. */
size_t fuzz_start(size_t quick);
uint64_t random_below(uint64_t limit);

/* `words` ends with NULL, and holds fragments that mean something to the reader under test. */
void mutate(struct input *input, const void *sample, size_t size, const char *const *words);

size_t count_descriptors(void);
