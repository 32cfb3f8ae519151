#include <stdlib.h>
#include <string.h>

#include "shared/data/image/layout.h"
#include "shared/data/image/mismatch.h"
#include "shared/data/image/painting.h"
#include "tests/shared/support.h"

static const struct image_spec image = {IMAGE_2D, {4, 8, CHANNEL_UNORM}, 150, 100, 1};
static struct expectation expected;

static void paint(struct stroke stroke)
{
    expectation_advance(&expected, pattern_make(any_number(), expected.current.generation + 1));
    expected.strokes[0] = stroke;
}

static uint32_t *words_at_age(size_t age)
{
    return (uint32_t *)expected_pixels(&image, &expected, age);
}

static const char *verdict_on(const void *pixels)
{
    return find_image_mismatch(&image, (struct pitches){0}, &expected, pixels).text;
}

static void tiles_are_flat_and_unlike_their_neighbours(void **state)
{
    (void)state;
    paint((struct stroke){CONTENT_TILES});
    const uint32_t *words = words_at_age(0);
    for (size_t y = 1; y < image.height; y++) {
        for (size_t x = 1; x < image.width; x++) {
            const uint32_t *pixel = &words[y * image.width + x];
            assert_int_equal(*pixel != pixel[-1], x % 40 == 0);
            assert_int_equal(*pixel != *(pixel - image.width), y % 24 == 0);
        }
    }
}

static void an_area_changes_exactly_its_own_pixels(void **state)
{
    (void)state;
    for (int trial = 0; trial < 30; trial++) {
        const struct area area = {any_below(100), any_below(50), 1 + any_below(50),
                                  1 + any_below(50)};
        if (trial % EARLIER_PATTERNS == 0)
            paint((struct stroke){any_below(CONTENT_COUNTS)});
        const uint32_t *before = words_at_age(0);
        paint((struct stroke){any_below(CONTENT_COUNTS), area});
        const uint32_t *after = words_at_age(0);
        for (size_t i = 0; i < pixel_count(&image); i++)
            assert_int_equal(after[i] != before[i], i % image.width - area.x < area.width &&
                                                        i / image.width - area.y < area.height);
    }
}

static void stale_and_misplaced_tiles_show(void **state)
{
    (void)state;
    paint((struct stroke){CONTENT_TILES});
    paint((struct stroke){CONTENT_TILES, {10, 10, 50, 50}});
    assert_null(verdict_on(words_at_age(0)));
    expect_part(verdict_on(words_at_age(1)), "stale pixels: 2500 are");
    uint32_t *shifted = words_at_age(0);
    memmove(shifted, shifted + 1, packed_size(&image) - 4);
    expect_part(verdict_on(shifted), "displaced pixels");
}

static void flat_pixels_say_nothing_of_the_layouts(void **state)
{
    (void)state;
    paint((struct stroke){CONTENT_FLAT});
    const struct image_verdict verdict =
        judge_image(&image, (struct pitches){0}, &expected, expected_pixels(&image, &expected, 0),
                    LAYOUT_UNTRIED);
    assert_int_equal(verdict.status, STATUS_PASS);
    assert_int_equal(verdict.layout, LAYOUT_UNTRIED);
}

static void expect_clears_to_match(const struct pixel_format *(*list)(size_t *count))
{
    size_t count;
    const struct pixel_format *formats = list(&count);
    for (size_t i = 0; i < count; i++) {
        const struct image_spec pair = {IMAGE_2D, formats[i], 2, 1, 1};
        const struct pattern pattern = pattern_make(any_number(), 1);
        const union texel colour = flat_texel(formats[i], pattern);
        assert_memory_equal(texel_pixels(&pair, (union texel[]){colour, colour}),
                            stroke_pixels(&pair, pattern, (struct stroke){CONTENT_FLAT}),
                            packed_size(&pair));
    }
}

static void a_clear_colour_gives_the_flat_pixels_of_every_format(void **state)
{
    (void)state;
    expect_clears_to_match(all_pixel_formats);
    expect_clears_to_match(special_pixel_formats);
}

static void ten_bit_channels_are_packed_from_the_lowest_bit(void **state)
{
    (void)state;
    const struct image_spec one = {IMAGE_2D, {4, 10, CHANNEL_UNORM}, 1, 1, 1};
    const union texel texel = {.as_float = {1, 0, 1.F / 1023, 2.F / 3}};
    assert_int_equal(*(uint32_t *)texel_pixels(&one, &texel), 0x801003ff);
}

static void srgb_may_be_two_codes_out_and_no_more(void **state)
{
    (void)state;
    const struct image_spec one = {IMAGE_2D, {4, 8, CHANNEL_UNORM, .srgb_views = true}, 1, 1, 1};
    const uint8_t *right = pattern_pixels(&one, pattern_make(any_number(), 1));
    for (int error = -4; error <= 3; error++) {
        const uint8_t read[4] = {right[0], right[1] + error, right[2], right[3]};
        assert_int_equal(memcmp(without_srgb_error(&one, read), right, 4) == 0, abs(error) <= 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(tiles_are_flat_and_unlike_their_neighbours),
        COUNTED_TEST(an_area_changes_exactly_its_own_pixels),
        COUNTED_TEST(stale_and_misplaced_tiles_show),
        COUNTED_TEST(flat_pixels_say_nothing_of_the_layouts),
        COUNTED_TEST(a_clear_colour_gives_the_flat_pixels_of_every_format),
        COUNTED_TEST(ten_bit_channels_are_packed_from_the_lowest_bit),
        COUNTED_TEST(srgb_may_be_two_codes_out_and_no_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
