#include "shared/data/mismatch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "shared/catalogue/check.h"
#include "shared/trace/notes.h"

struct sample {
    const unsigned char *bytes;
    uint64_t position;
    size_t size;
};

struct tally {
    size_t wrong, poisoned, zero, displaced;
    size_t stale[EARLIER_PATTERNS];
    size_t first_wrong, first_displaced;
    int64_t first_displacement;
};

void expectation_advance(struct expectation *expectation, struct pattern next)
{
    memmove(&expectation->earlier[1], &expectation->earlier[0],
            sizeof expectation->earlier - sizeof expectation->earlier[0]);
    expectation->earlier[0] = expectation->current;
    expectation->current = next;
    memmove(&expectation->strokes[1], &expectation->strokes[0],
            sizeof expectation->strokes - sizeof expectation->strokes[0]);
    expectation->strokes[0] = (struct stroke){0};
}

/* The last word of an odd size is compared as far as it goes. */
static bool holds(const struct sample *sample, size_t at, uint32_t word)
{
    return memcmp(sample->bytes + at, &word, MIN(sizeof word, sample->size - at)) == 0;
}

static bool holds_pattern(const struct sample *sample, size_t at, struct pattern pattern)
{
    return holds(sample, at, pattern_word(pattern, (sample->position + at) / 4));
}

static uint32_t word_at(const struct sample *sample, size_t at)
{
    uint32_t word = 0;
    memcpy(&word, sample->bytes + at, MIN(sizeof word, sample->size - at));
    return word;
}

/*
 * Any odd word inverts to some index, so a neighbour must confirm it, or the index must be too
 * near for chance. All four byte phases are tried, since a displacement need not be whole words.
 */
static bool find_displacement(const struct sample *sample, size_t at, struct pattern pattern,
                              int64_t *displacement)
{
    enum {
        TOO_NEAR_FOR_CHANCE = 16384
    };
    for (size_t start = at; start < at + 4 && start + 4 <= sample->size; start++) {
        uint64_t index;
        if (!pattern_locate(pattern, word_at(sample, start), &index))
            continue;
        *displacement = (int64_t)(sample->position + start) - (int64_t)(index * 4);
        if (llabs(*displacement) < TOO_NEAR_FOR_CHANCE ||
            (start + 8 <= sample->size &&
             word_at(sample, start + 4) == pattern_word(pattern, index + 1)))
            return *displacement != 0;
    }
    return false;
}

static void classify_word(const struct expectation *expectation, const struct sample *sample,
                          size_t at, struct tally *tally)
{
    if (tally->wrong++ == 0)
        tally->first_wrong = at;
    if (holds(sample, at, POISON_WORD)) {
        tally->poisoned++;
        return;
    }
    if (holds(sample, at, 0)) {
        tally->zero++;
        return;
    }
    for (size_t age = 0; age < EARLIER_PATTERNS; age++) {
        if (holds_pattern(sample, at, expectation->earlier[age])) {
            tally->stale[age]++;
            return;
        }
    }
    int64_t displacement;
    if (find_displacement(sample, at, expectation->current, &displacement) &&
        tally->displaced++ == 0) {
        tally->first_displaced = at;
        tally->first_displacement = displacement;
    }
}

static struct mismatch describe_kind(const struct expectation *expectation,
                                     const struct tally *tally, const struct sample *sample)
{
    if (expectation->current.scale == 0 && expectation->current.offset == POISON_WORD)
        return (struct mismatch){MISMATCH_CORRUPT, "corrupt data where only poison was written"};

    size_t age = 0;
    for (size_t i = 1; i < EARLIER_PATTERNS; i++)
        if (tally->stale[i] > tally->stale[age])
            age = i;

    /* Displacement drags padding in with it, so a smaller share of the words settles it. */
    if (tally->displaced * 8 > tally->wrong)
        return (struct mismatch){
            MISMATCH_DISPLACED,
            case_printf("displaced data: %zu words lie elsewhere than they were written, the "
                        "first by %+" PRId64 " bytes at byte %" PRIu64,
                        tally->displaced, tally->first_displacement,
                        sample->position + tally->first_displaced)};
    if (tally->stale[age] * 2 >= tally->wrong)
        return (struct mismatch){
            MISMATCH_STALE,
            case_printf("stale data: %zu words are generation %u, expected %u", tally->stale[age],
                        expectation->earlier[age].generation, expectation->current.generation)};
    if ((tally->poisoned + tally->zero) * 2 < tally->wrong)
        return (struct mismatch){MISMATCH_CORRUPT, "corrupt data"};
    if (tally->poisoned >= tally->zero)
        return (struct mismatch){
            MISMATCH_NEVER_WRITTEN,
            case_printf("never-written data: %zu words still hold the poison", tally->poisoned)};
    return (struct mismatch){
        MISMATCH_NEVER_WRITTEN,
        case_printf("never-written data: %zu words are zero, without even the poison",
                    tally->zero)};
}

struct mismatch find_mismatch(const struct expectation *expectation, const void *data,
                              uint64_t position, size_t size)
{
    bool matches = pattern_matches(expectation->current, data, position, size);
    NOTE(checks_words, data, size, expectation->current, position, WHOLE_WORDS, matches);
    if (matches)
        return (struct mismatch){MISMATCH_NONE};

    struct sample sample = {data, position, size};
    struct tally tally = {0};
    for (size_t at = 0; at < size; at += 4)
        if (!holds_pattern(&sample, at, expectation->current))
            classify_word(expectation, &sample, at, &tally);
    if (tally.wrong == 0)
        return (struct mismatch){MISMATCH_CORRUPT,
                                 "corrupt data: the memory changed while it was being checked"};

    uint64_t first = position + tally.first_wrong;
    struct mismatch found = describe_kind(expectation, &tally, &sample);
    found.actual = case_printf("0x%08x", word_at(&sample, tally.first_wrong));
    found.expected = case_printf("0x%08x", pattern_word(expectation->current, first / 4));
    found.text =
        case_printf("%s; %zu of %zu words are wrong, first at byte %" PRIu64 ": %s, expected %s",
                    found.text, tally.wrong, (size + 3) / 4, first, found.actual, found.expected);
    return found;
}
