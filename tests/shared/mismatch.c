#include <inttypes.h>
#include <string.h>

#include "shared/data/mismatch.h"
#include "tests/shared/support.h"

enum {
    TRIALS = 200,
    WORDS = 256,
    SIZE = WORDS * 4,
    GENERATION = 9,
};

/* Memory that holds what is expected, until a test spoils it. */
static struct expectation expected;
static uint64_t position;
static uint32_t words[WORDS];

struct span {
    size_t first, count;
};

static void write_generations(void)
{
    uint64_t seed = any_number();
    expected = (struct expectation){pattern_poison()};
    for (uint32_t generation = 1; generation <= GENERATION; generation++)
        expectation_advance(&expected, pattern_make(seed, generation));
    position = MiB(2) + any_below(GiB(1)) * 4;
    pattern_fill(expected.current, words, position, SIZE);
}

static struct span spoil_with(struct pattern pattern)
{
    struct span span = {any_below(WORDS)};
    span.count = 1 + any_below(WORDS - span.first);
    pattern_fill(pattern, words + span.first, position + span.first * 4, span.count * 4);
    return span;
}

static const char *verdict(void)
{
    return find_mismatch(&expected, words, position, SIZE).text;
}

static void expect_verdict(const char *kind, struct span span)
{
    uint64_t first = position + span.first * 4;
    assert_string_equal(verdict(),
                        case_printf("%s; %zu of %d words are wrong, first at byte %" PRIu64
                                    ": 0x%08x, expected 0x%08x",
                                    kind, span.count, WORDS, first, words[span.first],
                                    pattern_word(expected.current, first / 4)));
}

static void right_data_of_any_size_has_no_verdict(void **state)
{
    (void)state;
    write_generations();
    for (size_t size = 0; size <= SIZE; size++)
        assert_null(find_mismatch(&expected, words, position, size).text);
}

static void each_remembered_generation_is_stale(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        write_generations();
        int age = trial % EARLIER_PATTERNS;
        struct span span = spoil_with(expected.earlier[age]);
        expect_verdict(case_printf("stale data: %zu words are generation %d, expected %d",
                                   span.count, GENERATION - 1 - age, GENERATION),
                       span);
    }
}

static void poison_and_zero_were_never_written(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        write_generations();
        struct span span = spoil_with(trial % 2 ? pattern_poison() : (struct pattern){0});
        expect_verdict(
            case_printf("never-written data: %zu words %s", span.count,
                        trial % 2 ? "still hold the poison" : "are zero, without even the poison"),
            span);
    }
}

/* `count` bytes at `at` get those that were written `shift` bytes earlier. */
static void displace(size_t at, size_t count, int64_t shift)
{
    uint64_t source = position + at - shift;
    char *bytes = case_alloc(count + 3);
    pattern_fill(expected.current, bytes, source - source % 4, count + 3);
    memcpy((char *)words + at, bytes + source % 4, count);
}

static void expect_displacement(int64_t shift, size_t at)
{
    expect_part(verdict(), "displaced data: ");
    expect_part(verdict(), case_printf("the first by %+" PRId64 " bytes at byte %" PRIu64 ";",
                                       shift, position + at - at % 4));
}

static void a_shift_by_words_or_bytes_is_measured(void **state)
{
    (void)state;
    for (int trial = 1; trial <= TRIALS; trial++) {
        int64_t distance = trial <= 16 ? trial : 1 + (int64_t)any_below(MiB(1));
        for (int64_t shift = -distance; shift <= distance; shift += 2 * distance) {
            write_generations();
            displace(0, SIZE, shift);
            expect_displacement(shift, 0);
            expect_part(verdict(), case_printf("%d of %d words are wrong", WORDS, WORDS));
        }
    }
}

static void a_wrong_row_pitch_shows_at_the_second_row(void **state)
{
    (void)state;
    const size_t row = 100;
    for (size_t padding = 1; padding <= 156; padding++) {
        write_generations();
        pattern_fill(pattern_poison(), words, position, SIZE);
        for (size_t y = 0; y * (row + padding) + row <= SIZE; y++)
            displace(y * (row + padding), row, (int64_t)(y * padding));
        expect_displacement((int64_t)padding, row + padding);
    }
}

static void one_flipped_bit_is_corrupt(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        write_generations();
        struct span span = {any_below(WORDS), 1};
        words[span.first] ^= BIT(trial % 32);
        expect_verdict("corrupt data", span);
    }
}

static void garbage_is_never_called_displaced(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS * 10; trial++) {
        write_generations();
        struct span span = spoil_with(pattern_make(any_number(), GENERATION));
        for (size_t i = 0; trial % 2 && i < span.count; i++)
            words[span.first + i] = any_number();
        expect_verdict("corrupt data", span);
    }
}

static void the_last_bytes_of_an_odd_size_count(void **state)
{
    (void)state;
    for (size_t size = SIZE - 3; size < SIZE; size++) {
        write_generations();
        char *data = memcpy(case_alloc(size), words, size);
        data[size - 1] ^= 0x10;
        expect_part(find_mismatch(&expected, data, position, size).text,
                    case_printf("1 of %d words are wrong, first at byte %" PRIu64, WORDS,
                                position + SIZE - 4));
    }
}

static void a_write_into_a_guard_band_is_called_that(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        write_generations();
        struct pattern stray = trial % 2 ? expected.current : (struct pattern){0};
        expected = (struct expectation){pattern_poison()};
        pattern_fill(expected.current, words, position, SIZE);
        expect_verdict("corrupt data where only poison was written", spoil_with(stray));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(right_data_of_any_size_has_no_verdict),
        COUNTED_TEST(each_remembered_generation_is_stale),
        COUNTED_TEST(poison_and_zero_were_never_written),
        COUNTED_TEST(a_shift_by_words_or_bytes_is_measured),
        COUNTED_TEST(a_wrong_row_pitch_shows_at_the_second_row),
        COUNTED_TEST(one_flipped_bit_is_corrupt),
        COUNTED_TEST(garbage_is_never_called_displaced),
        COUNTED_TEST(the_last_bytes_of_an_odd_size_count),
        COUNTED_TEST(a_write_into_a_guard_band_is_called_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
