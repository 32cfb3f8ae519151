#include <math.h>
#include <string.h>

#include "shared/data/image/pixels.h"
#include "tests/shared/support.h"

static struct image_spec strip(uint32_t channels, uint32_t bits, enum channel_type type)
{
    return (struct image_spec){IMAGE_1D, {channels, bits, type}, 1001, 1, 1};
}

static uint32_t code_at(const uint8_t *pixels, size_t index, uint32_t bits)
{
    uint32_t code = 0;
    memcpy(&code, pixels + index * bits / 8, bits / 8);
    return code;
}

/* What a device makes of a channel, by the definitions that both APIs share. */
static void decode(struct pixel_format format, uint32_t code, union texel *texel, size_t component)
{
    double span = ldexp(1, (int)format.bits);
    double with_sign = code < span / 2 ? code : code - span;
    if (format.type == CHANNEL_SINT)
        texel->as_int[component] = (int32_t)with_sign;
    else if (format.type == CHANNEL_UNORM)
        texel->as_float[component] = (float)(code / (span - 1));
    else if (format.type == CHANNEL_SNORM)
        texel->as_float[component] = (float)fmax(with_sign / (span / 2 - 1), -1);
    else if (format.type == CHANNEL_FLOAT && format.bits == 16)
        texel->as_float[component] = copysignf(
            ldexpf((float)(1024 + code % 1024), (int)(code >> 10 & 31) - 25), (float)with_sign);
    else
        texel->as_uint[component] = code;
}

static union texel *read_as(struct image_spec image, const uint8_t *pixels)
{
    struct pixel_format format = image.format;
    union texel *texels = case_alloc(pixel_count(&image) * sizeof *texels);
    for (size_t i = 0; i < pixel_count(&image) * format.channels; i++)
        decode(format, code_at(pixels, i, format.bits), &texels[i / format.channels],
               i % format.channels);
    return texels;
}

static bool survives(struct image_spec image, struct image_spec taken_for)
{
    const uint8_t *pixels = pattern_pixels(&image, pattern_make(any_number(), 1));
    return memcmp(texel_pixels(&image, read_as(taken_for, pixels)), pixels, packed_size(&image)) ==
           0;
}

static bool exists(uint32_t bits, enum channel_type type)
{
    return type == CHANNEL_FLOAT ? bits > 8 : type <= CHANNEL_SINT || bits < 32;
}

static void every_value_survives_its_format(void **state)
{
    (void)state;
    for (uint32_t channels = 1; channels <= 4; channels *= 2)
        for (uint32_t bits = 8; bits <= 32; bits *= 2)
            for (enum channel_type type = 0; type < CHANNEL_TYPE_COUNT; type++)
                if (exists(bits, type))
                    assert_true(survives(strip(channels, bits, type), strip(channels, bits, type)));
}

static void a_wrong_type_shows(void **state)
{
    (void)state;
    for (uint32_t bits = 8; bits <= 16; bits *= 2)
        for (enum channel_type type = 0; type < CHANNEL_TYPE_COUNT; type++)
            for (enum channel_type wrong = 0; wrong < CHANNEL_TYPE_COUNT; wrong++)
                if (wrong != type && exists(bits, type) && exists(bits, wrong))
                    assert_false(survives(strip(4, bits, type), strip(4, bits, wrong)));
}

static void blue_first_swaps_red_and_blue_only(void **state)
{
    (void)state;
    const struct image_spec image = {IMAGE_1D, {4, 8, CHANNEL_UNORM, true}, 1, 1, 1};
    const union texel texel = {.as_float = {1, 0.2F, 0, 0.4F}};
    assert_memory_equal(texel_pixels(&image, &texel), ((uint8_t[]){0, 51, 255, 102}), 4);
}

static void floats_are_normal_even_in_the_poison(void **state)
{
    (void)state;
    const struct pattern patterns[] = {pattern_make(any_number(), 1), pattern_poison()};
    for (size_t p = 0; p < COUNT_OF(patterns); p++) {
        struct image_spec singles = strip(1, 32, CHANNEL_FLOAT),
                          halves = strip(1, 16, CHANNEL_FLOAT);
        const float *values = (const float *)pattern_pixels(&singles, patterns[p]);
        const uint8_t *codes = pattern_pixels(&halves, patterns[p]);
        for (size_t i = 0; i < singles.width; i++) {
            assert_true(isnormal(values[i]));
            assert_in_range(code_at(codes, i, 16) >> 10 & 31, 1, 30);
        }
    }
}

static void copying_leaves_the_padding_alone(void **state)
{
    (void)state;
    const struct image_spec image = {IMAGE_3D, {1, 8}, 2, 2, 2};
    char padded[] = "................";
    copy_pixels(&image, padded, (struct pitches){3, 9}, "abcdefgh", packed_pitches(&image));
    assert_string_equal(padded, "ab.cd....ef.gh..");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(every_value_survives_its_format),
        COUNTED_TEST(a_wrong_type_shows),
        COUNTED_TEST(blue_first_swaps_red_and_blue_only),
        COUNTED_TEST(floats_are_normal_even_in_the_poison),
        COUNTED_TEST(copying_leaves_the_padding_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
