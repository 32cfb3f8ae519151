/*
 * The data oracle. Word n of a pattern is scale * hash(key + n) + offset: always odd, so never
 * zero or poison, and invertible, so a wrong word tells where it came from.
 * kernels/pattern.cl and kernels/interop/buffer.comp compute the same words on the device.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define POISON_WORD 0xdeadd00eU

struct pattern {
    uint32_t key;
    uint32_t scale;
    uint32_t offset;
    uint32_t generation; /* how many writes led to it; only for messages */
};

/* word -> multiplier * word + addend. No two commute or cancel, and odd words stay odd. */
struct transform {
    uint32_t multiplier;
    uint32_t addend;
};

/* Folds a value or a name into a seed. */
uint64_t mix_seed(uint64_t seed, uint64_t value);
uint64_t mix_seed_text(uint64_t seed, const char *text);

struct pattern pattern_poison(void);
struct pattern pattern_make(uint64_t seed, uint32_t generation);
struct transform transform_make(uint64_t seed, uint32_t generation);
struct pattern pattern_transformed(struct pattern pattern, struct transform transform);

uint32_t pattern_word(struct pattern pattern, uint64_t index);

/* `data` stands for the bytes from `position` on, a multiple of 4. `size` may be odd. */
void pattern_fill(struct pattern pattern, void *data, uint64_t position, size_t size);
bool pattern_matches(struct pattern pattern, const void *data, uint64_t position, size_t size);

/* The index at which the pattern holds `word`, if it could hold it at all. */
bool pattern_locate(struct pattern pattern, uint32_t word, uint64_t *index);
