/* Every pair of choices that can meet does, in far fewer rows than the product. */
#include "cases/interop/pairwise.h"

#include <string.h>

#include "cases/interop/habit_sets.h"
#include "tests/shared/support.h"

/* Choice 0 clashes with nothing. */
static bool clash(const int *row)
{
    return row[0] > 0 && row[0] == row[2];
}

static bool meet(const struct row *rows, size_t count, size_t one, int i, size_t other, int j)
{
    for (const struct row *row = rows; row < rows + count; row++)
        if (row->choices[one] == i && row->choices[other] == j)
            return true;
    return false;
}

static void expect_covered(const struct factors *factors, const struct row *rows, size_t count)
{
    for (size_t one = 0; one < factors->count; one++) {
        for (size_t other = one + 1; other < factors->count; other++) {
            for (int pair = 0; pair < factors->sizes[one] * factors->sizes[other]; pair++) {
                struct row row;
                memset(&row, UNCHOSEN, sizeof row);
                int i = row.choices[one] = pair % factors->sizes[one];
                int j = row.choices[other] = pair / factors->sizes[one];
                if (meet(rows, count, one, i, other, j) == factors->clash(row.choices))
                    fail_msg("choice %d of factor %zu with choice %d of factor %zu", i, one, j,
                             other);
            }
        }
    }
}

static void generated_rows_hold_every_pair_and_no_clash(void **state)
{
    (void)state;
    for (int trial = 0; trial < 50; trial++) {
        struct factors factors = {3 + any_below(MOST_FACTORS - 2), .clash = clash};
        for (size_t i = 0; i < factors.count; i++)
            factors.sizes[i] = 1 + (int)any_below(6);
        size_t count;
        const struct row *rows = pairwise_rows(&factors, &count);
        expect_covered(&factors, rows, count);
        assert_in_range(count, 1, 3 * 6 * 6);
    }
}

enum {
#define AS_FACTOR(member, names) FACTOR_##member,
    EACH_HABIT(AS_FACTOR) HABIT_COUNT
};

static bool only_graphics_renders(const int *row)
{
    return row[FACTOR_family] > FAMILY_GRAPHICS && row[FACTOR_rendering] == RENDERING_DYNAMIC;
}

static void expect_sets_cover(int families)
{
#define AS_SIZE(member, names) COUNT_OF(names),
#define AS_CHOICE(member, names) (int)habits->member,
    struct factors factors = {HABIT_COUNT, {EACH_HABIT(AS_SIZE)}, only_graphics_renders};
    factors.sizes[FACTOR_family] = families;
    struct row rows[HABIT_SET_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < HABIT_SET_COUNT; i++) {
        const struct habits *habits = habit_sets[i].argument;
        if ((int)habits->family < families)
            rows[count++] = (struct row){{EACH_HABIT(AS_CHOICE)}};
    }
    expect_covered(&factors, rows, count);
}

static void every_two_habits_meet_even_on_a_device_with_one_family(void **state)
{
    (void)state;
    expect_sets_cover(FAMILY_COUNT);
    expect_sets_cover(1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(generated_rows_hold_every_pair_and_no_clash),
        COUNTED_TEST(every_two_habits_meet_even_on_a_device_with_one_family),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
