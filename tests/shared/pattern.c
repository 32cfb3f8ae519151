#include <string.h>

#include "shared/data/pattern.h"
#include "tests/shared/support.h"

enum {
    TRIALS = 2000,
    LONGEST = 100, /* three whole vectors and a tail */
};

static struct transform any_transform(void)
{
    return transform_make(any_number(), any_below(100));
}

static struct pattern any_pattern(void)
{
    struct pattern pattern = pattern_make(any_number(), 1 + any_below(100));
    for (size_t left = any_below(4); left > 0; left--)
        pattern = pattern_transformed(pattern, any_transform());
    return pattern;
}

static void expect_no_word_in_common(struct pattern one, struct pattern other)
{
    for (uint64_t index = 0; index < 16; index++)
        assert_int_not_equal(pattern_word(one, index), pattern_word(other, index));
}

static void words_are_odd_so_never_zero_or_poison(void **state)
{
    (void)state;
    assert_int_equal(POISON_WORD % 2, 0);
    for (int trial = 0; trial < TRIALS; trial++) {
        assert_int_equal(pattern_word(any_pattern(), any_number()) % 2, 1);
        assert_int_equal(pattern_word(pattern_poison(), any_number()), POISON_WORD);
    }
}

static void fill_matches_and_word_agree(void **state)
{
    (void)state;
    const uint64_t bases[] = {0, GiB(4) - 32, GiB(16) - 32, any_below(GiB(1)) * 4};
    for (size_t place = 0; place < COUNT_OF(bases) * 16; place++) {
        uint64_t position = bases[place / 16] + place % 16 * 4;
        struct pattern pattern = any_pattern();
        uint32_t words[LONGEST / 4];
        for (size_t i = 0; i < COUNT_OF(words); i++)
            words[i] = pattern_word(pattern, position / 4 + i);

        for (size_t size = 0; size <= LONGEST; size++) {
            char filled[LONGEST + 2] = {0}, expected[LONGEST + 2] = {0};
            memcpy(expected + 1, words, size);
            pattern_fill(pattern, filled + 1, position, size);
            assert_memory_equal(filled, expected, sizeof filled);
            assert_true(pattern_matches(pattern, filled + 1, position, size));
        }
    }
}

static void any_flipped_bit_is_seen(void **state)
{
    (void)state;
    for (size_t size = 1; size <= LONGEST; size++) {
        struct pattern pattern = any_pattern();
        uint64_t position = any_below(MiB(1)) * 4;
        unsigned char *data = case_alloc(size);
        pattern_fill(pattern, data, position, size);
        for (size_t bit = 0; bit < size * 8; bit++) {
            data[bit / 8] ^= BIT(bit % 8);
            assert_false(pattern_matches(pattern, data, position, size));
            data[bit / 8] ^= BIT(bit % 8);
        }
    }
}

static void locate_inverts_word(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct pattern pattern = any_pattern();
        uint64_t index = any_below(GiB(2)), found;
        uint32_t word = pattern_word(pattern, index);
        assert_true(pattern_locate(pattern, word, &found));
        assert_int_equal(found, index);
        assert_false(pattern_locate(pattern, word ^ 1, &found));
        assert_false(pattern_locate(pattern_poison(), word, &found));
    }
}

static void seed_name_and_generation_each_change_the_words(void **state)
{
    (void)state;
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        uint64_t seed = any_number();
        struct pattern pattern = pattern_make(seed, trial);
        expect_no_word_in_common(pattern, pattern_make(seed, trial + 1));
        expect_no_word_in_common(pattern, pattern_make(seed ^ 1ULL << trial % 64, trial));
        assert_int_not_equal(mix_seed_text(seed, "cl-vk"), mix_seed_text(seed, "vk-cl"));
    }
}

static void the_host_predicts_what_a_kernel_makes_of_each_word(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct pattern before = any_pattern();
        struct transform transform = any_transform();
        struct pattern after = pattern_transformed(before, transform);
        uint64_t index = any_number();
        assert_int_equal(pattern_word(after, index),
                         pattern_word(before, index) * transform.multiplier + transform.addend);
        assert_int_equal(after.generation, before.generation + 1);
    }
}

static void transforms_neither_commute_nor_cancel(void **state)
{
    (void)state;
    for (uint32_t generation = 1; generation < TRIALS; generation++) {
        uint64_t seed = any_number();
        struct transform first = transform_make(seed, generation);
        struct transform second = transform_make(seed, generation + 1);
        struct pattern start = any_pattern();
        struct pattern once = pattern_transformed(start, first);
        struct pattern both = pattern_transformed(once, second);

        expect_no_word_in_common(once, start);
        expect_no_word_in_common(both, start);
        expect_no_word_in_common(pattern_transformed(once, first), start);
        expect_no_word_in_common(pattern_transformed(once, first), both);
        expect_no_word_in_common(pattern_transformed(pattern_transformed(start, second), first),
                                 both);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(words_are_odd_so_never_zero_or_poison),
        COUNTED_TEST(fill_matches_and_word_agree),
        COUNTED_TEST(any_flipped_bit_is_seen),
        COUNTED_TEST(locate_inverts_word),
        COUNTED_TEST(seed_name_and_generation_each_change_the_words),
        COUNTED_TEST(the_host_predicts_what_a_kernel_makes_of_each_word),
        COUNTED_TEST(transforms_neither_commute_nor_cancel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
