#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "orchestrator/bench/samples.h"

static struct samples samples;

/* The numbers from 1 to `count`, out of order. */
static struct samples *scrambled(size_t count)
{
    const size_t prime = 7919;
    samples.count = 0;
    for (size_t i = 0; i < count; i++)
        add_sample(&samples, (double)(i * prime % count + 1));
    return &samples;
}

static void a_percentile_is_the_nearest_rank(void **state)
{
    (void)state;
    assert_int_equal(percentile(scrambled(1), 50), 1);
    assert_int_equal(percentile(scrambled(1), 99), 1);
    assert_int_equal(percentile(scrambled(5), 50), 3);
    assert_int_equal(percentile(scrambled(100), 99), 99);
    assert_int_equal(percentile(scrambled(101), 99), 100);
    assert_int_equal(percentile(scrambled(SAMPLE_LIMIT), 100), SAMPLE_LIMIT);
}

static void sampling_ends_with_the_time_or_the_room(void **state)
{
    (void)state;
    assert_true(wants_more(scrambled(4), 5, 0));
    assert_false(wants_more(scrambled(5), 5, 0));
    assert_true(wants_more(scrambled(5), 5, INFINITY));
    assert_false(wants_more(scrambled(SAMPLE_LIMIT), 5, INFINITY));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_percentile_is_the_nearest_rank),
        cmocka_unit_test(sampling_ends_with_the_time_or_the_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
