#include "shared/data/pattern.h"

#include <string.h>

#include "shared/trace/notes.h"

#define FIRST_MULTIPLIER 0x85ebca6bU
#define SECOND_MULTIPLIER 0xc2b2ae35U
/* One less than it has a single factor of two, which keeps transforms from commuting. */
#define TRANSFORM_MULTIPLIER 0x9e3779b3U

typedef uint32_t lanes __attribute__((vector_size(32)));
enum {
    LANE_COUNT = sizeof(lanes) / sizeof(uint32_t)
};

/* Sanitizer runtimes are not yet set up when the dynamic loader picks a clone. Only static
 * functions take this: clang 14 gives a cloned function a symbol that other files cannot link to.
 */
#if !defined(__x86_64__) || defined(__SANITIZE_THREAD__)
#define WIDEST_VECTORS
#elif __GNUC__ >= 12
#define WIDEST_VECTORS __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#endif

/* Macros, so that one definition serves words and vectors. Both keep odd numbers odd. */
#define FOLD(x) ((x) ^ ((x) >> 16 & ~1U))
#define WORD(pattern, counter)                                                                     \
    (FOLD(counter) * (SECOND_MULTIPLIER * (pattern).scale) + (pattern).offset)

/* It is linear in the index, so loops advance it by adding and save a multiplication. */
#define COUNTER(pattern, index) ((((index) + (pattern).key) * 2 + 1) * FIRST_MULTIPLIER)
#define COUNTER_STRIDE (LANE_COUNT * 2 * FIRST_MULTIPLIER)

uint64_t mix_seed(uint64_t seed, uint64_t value)
{
    uint64_t x = (seed ^ seed >> 29) * 0xbf58476d1ce4e5b9U + value + 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

uint64_t mix_seed_text(uint64_t seed, const char *text)
{
    for (; *text; text++)
        seed = mix_seed(seed, (unsigned char)*text);
    return seed;
}

struct pattern pattern_poison(void)
{
    return (struct pattern){.offset = POISON_WORD};
}

struct pattern pattern_make(uint64_t seed, uint32_t generation)
{
    uint64_t bits = mix_seed(seed, generation);
    return (struct pattern){(uint32_t)bits, (uint32_t)(bits >> 32) | 1, 0, generation};
}

struct transform transform_make(uint64_t seed, uint32_t generation)
{
    return (struct transform){TRANSFORM_MULTIPLIER, (uint32_t)mix_seed(~seed, generation) & ~1U};
}

struct pattern pattern_transformed(struct pattern pattern, struct transform transform)
{
    pattern.scale *= transform.multiplier;
    pattern.offset = pattern.offset * transform.multiplier + transform.addend;
    pattern.generation++;
    return pattern;
}

uint32_t pattern_word(struct pattern pattern, uint64_t index)
{
    return WORD(pattern, COUNTER(pattern, (uint32_t)index));
}

WIDEST_VECTORS static void fill_lanes(struct pattern pattern, void *data, uint64_t position,
                                      size_t size)
{
    char *bytes = data;
    lanes index = (lanes){0, 1, 2, 3, 4, 5, 6, 7} + (uint32_t)(position / 4);
    lanes counter = COUNTER(pattern, index);
    for (; size >= sizeof(lanes); size -= sizeof(lanes), bytes += sizeof(lanes)) {
        lanes words = WORD(pattern, counter);
        memcpy(bytes, &words, sizeof words);
        counter += COUNTER_STRIDE;
    }
    lanes tail = WORD(pattern, counter);
    memcpy(bytes, &tail, size);
}

void pattern_fill(struct pattern pattern, void *data, uint64_t position, size_t size)
{
    fill_lanes(pattern, data, position, size);
    NOTE(patterned, pattern, position, WHOLE_WORDS);
    NOTE(wrote, data, size);
}

WIDEST_VECTORS static bool lanes_match(struct pattern pattern, const void *data, uint64_t position,
                                       size_t size)
{
    const char *bytes = data;
    lanes index = (lanes){0, 1, 2, 3, 4, 5, 6, 7} + (uint32_t)(position / 4);
    lanes counter = COUNTER(pattern, index);
    lanes difference = {0};
    for (; size >= sizeof(lanes); size -= sizeof(lanes), bytes += sizeof(lanes)) {
        lanes words;
        memcpy(&words, bytes, sizeof words);
        difference |= words ^ WORD(pattern, counter);
        counter += COUNTER_STRIDE;
    }
    uint32_t any_difference = 0;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        any_difference |= difference[lane];
    lanes tail = WORD(pattern, counter);
    return any_difference == 0 && memcmp(bytes, &tail, size) == 0;
}

bool pattern_matches(struct pattern pattern, const void *data, uint64_t position, size_t size)
{
    return lanes_match(pattern, data, position, size);
}

/* Newton's iteration doubles the correct bits of an odd number's inverse each round. */
static uint32_t inverse(uint32_t odd)
{
    uint32_t result = odd;
    for (int round = 0; round < 4; round++)
        result *= 2 - odd * result;
    return result;
}

bool pattern_locate(struct pattern pattern, uint32_t word, uint64_t *index)
{
    if (pattern.scale % 2 == 0 || word % 2 == 0)
        return false;
    uint32_t folded = (word - pattern.offset) * inverse(SECOND_MULTIPLIER * pattern.scale);
    uint32_t counter = FOLD(folded) * inverse(FIRST_MULTIPLIER);
    *index = (counter / 2 - pattern.key) & INT32_MAX;
    return true;
}
