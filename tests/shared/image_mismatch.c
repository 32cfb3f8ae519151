#include <string.h>

#include "shared/data/image/layout.h"
#include "shared/data/image/mismatch.h"
#include "tests/shared/support.h"

enum {
    TRIALS = 50
};

/* An image that holds what is expected, until a test spoils it. */
static struct image_spec image;
static struct pitches packed, exported;
static struct expectation expected;
static uint8_t *pixels;

static void write_image(struct pixel_format format)
{
    image = (struct image_spec){IMAGE_3D, format, 17 + any_below(80), 3 + any_below(9), 3, true};
    packed = packed_pitches(&image);
    exported.row = packed.row + (1 + any_below(8)) * pixel_size(format);
    exported.slice = exported.row * (image.height + 1);
    uint64_t seed = any_number();
    expected = (struct expectation){pattern_poison()};
    for (uint32_t generation = 1; generation <= 3; generation++)
        expectation_advance(&expected, pattern_make(seed, generation));
    pixels = pattern_pixels(&image, expected.current);
}

static void write_any_image(void)
{
    write_image(
        (struct pixel_format){1 << any_below(3), 8 << any_below(2), any_below(CHANNEL_FLOAT)});
}

static const char *verdict(void)
{
    return find_image_mismatch(&image, exported, &expected, pixels).text;
}

static void right_pixels_have_no_verdict(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        write_any_image();
        assert_null(verdict());
    }
}

static void one_flipped_bit_is_corrupt_and_located(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        write_image((struct pixel_format){1 << any_below(3), 32, CHANNEL_FLOAT});
        size_t x = any_below(image.width), y = any_below(image.height), z = any_below(image.slices);
        size_t size = pixel_size(image.format);
        pixels[z * packed.slice + y * packed.row + x * size + any_below(size)] ^= BIT(any_below(8));
        expect_part(verdict(), "corrupt pixels; 1 of ");
        expect_part(verdict(), case_printf("first at (%zu, %zu, %zu):", x, y, z));
    }
}

static void expect_last_slice_called(const uint8_t *other, const char *kind)
{
    memcpy(pixels + 2 * packed.slice, other + 2 * packed.slice, packed.slice);
    expect_part(verdict(), kind);
    expect_part(verdict(), ", 2):");
}

static void old_poisoned_and_zero_pixels_are_told_apart(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        write_any_image();
        expect_last_slice_called(pattern_pixels(&image, expected.earlier[0]),
                                 "are generation 2, expected 3");
        expect_last_slice_called(pattern_pixels(&image, expected.earlier[1]),
                                 "are generation 1, expected 3");
        expect_last_slice_called(pattern_pixels(&image, pattern_poison()), "still hold the poison");
        expect_last_slice_called(case_alloc(packed_size(&image)), "are zero");
    }
}

static void expect_pitch_named(struct pitches writer, struct pitches reader, const char *which,
                               uint64_t right, const char *culprit)
{
    uint8_t *memory = case_alloc(exported.slice * image.slices);
    copy_pixels(&image, memory, writer, pattern_pixels(&image, expected.current), packed);
    copy_pixels(&image, pixels, packed, memory, reader);
    expect_part(verdict(), "displaced pixels");
    expect_part(verdict(), case_printf("the %s pitch were not %zu bytes", which, (size_t)right));
    expect_part(verdict(), culprit);
}

static void a_wrong_pitch_is_measured_on_either_side(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        write_any_image();
        struct pitches rows = {packed.row, exported.slice};
        struct pitches slices = {exported.row, exported.row * image.height};
        expect_pitch_named(exported, rows, "row", exported.row,
                           case_printf(" %zu for the reader", (size_t)rows.row));
        expect_pitch_named(rows, exported, "row", exported.row,
                           case_printf(" %zu for the writer", (size_t)rows.row));
        expect_pitch_named(exported, slices, "slice", exported.slice,
                           case_printf(" %zu for the reader", (size_t)slices.slice));
        expect_pitch_named(slices, exported, "slice", exported.slice,
                           case_printf(" %zu for the writer", (size_t)slices.slice));
    }
}

static void swapped_channels_are_named(void **state)
{
    (void)state;
    write_image((struct pixel_format){4, 8, CHANNEL_UNORM, true});
    for (uint8_t *pixel = pixels; pixel < pixels + packed_size(&image); pixel += 4)
        memcpy(pixel, (uint8_t[]){pixel[2], pixel[1], pixel[0]}, 3);
    expect_part(verdict(), "red and blue are swapped");
    expect_part(verdict(), "linear 3D bgra8_unorm image");
}

static void the_picture_shows_the_slice_that_differs(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        static struct picture picture;
        write_any_image();
        pixels[packed.slice + any_below(pixel_size(image.format))] ^= 1;
        draw_image_mismatch(&image, &expected, pixels, &picture);
        assert_int_equal(picture.width, image.width < PICTURE_SIDE ? image.width : PICTURE_SIDE);
        assert_int_equal(picture.height, image.height);
        assert_memory_not_equal(picture.expected, picture.actual, 3);
        assert_memory_equal(picture.expected + 3, picture.actual + 3,
                            (picture.width * picture.height - 1) * 3);
    }
}

static void a_reduced_picture_loses_no_wrong_pixel(void **state)
{
    (void)state;
    static struct picture picture;
    write_any_image();
    image.width = PICTURE_SIDE + 1 + any_below(PICTURE_SIDE);
    image.height = PICTURE_SIDE + 1;
    pixels = pattern_pixels(&image, expected.current);
    size_t size = pixel_size(image.format), count = (size_t)image.width * image.height;
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t wrong = (trial == 0 ? count - 1 : any_below(count)) * size;
        pixels[wrong] ^= 1;
        draw_image_mismatch(&image, &expected, pixels, &picture);
        pixels[wrong] ^= 1;
        size_t cells = 0;
        for (size_t at = 0; at < sizeof picture.actual; at += 3)
            cells += memcmp(picture.expected + at, picture.actual + at, 3) != 0;
        assert_int_equal(cells, 1);
    }
}

static enum layout_relation expect_judged(enum layout_relation layout, enum status status,
                                          const char *reason)
{
    struct image_verdict judged = judge_image(&image, exported, &expected, pixels, layout);
    assert_string_equal(status_names[judged.status], status_names[status]);
    expect_part(judged.reason ? judged.reason : "", reason);
    return judged.layout;
}

static void no_layout_excuses_a_lost_write(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        write_any_image();
        const uint8_t *old[] = {pattern_pixels(&image, expected.earlier[0]),
                                pattern_pixels(&image, expected.earlier[1]),
                                pattern_pixels(&image, pattern_poison()),
                                case_alloc(packed_size(&image))};
        for (size_t i = 0; i < COUNT_OF(old); i++) {
            /* Another layout may show padding for a part of the image. */
            memcpy(pixels, old[i], packed_size(&image));
            memset(pixels, 0, any_below(2) * packed.slice);
            expect_judged(LAYOUT_UNTRIED, STATUS_FAIL, "no pixel shows the write");
            expect_judged(LAYOUT_DIFFERED, STATUS_FAIL, "no pixel shows the write");
        }
    }
}

static void expect_excused_only_while_open(void)
{
    assert_int_equal(expect_judged(LAYOUT_UNTRIED, STATUS_WARN, "implementation-defined"),
                     LAYOUT_DIFFERED);
    assert_int_equal(expect_judged(LAYOUT_DIFFERED, STATUS_WARN, ""), LAYOUT_DIFFERED);
    expect_judged(LAYOUT_AGREED, STATUS_FAIL, "both APIs agree on the layout");
    expect_judged(LAYOUT_SAME, STATUS_FAIL, " are wrong");
}

static void another_layout_may_permute_pad_and_compress(void **state)
{
    (void)state;
    for (int trial = 0; trial < TRIALS; trial++) {
        write_any_image();
        size_t size = packed_size(&image), pixel = pixel_size(image.format);
        const uint8_t *written = pattern_pixels(&image, expected.current);
        for (size_t at = 0; at < size; at += pixel)
            memcpy(pixels + at, written + size - pixel - at, pixel);
        expect_excused_only_while_open();

        /* The layouts overlap in one row, and the rest keeps what the reader wrote. */
        pixels = memcpy(pattern_pixels(&image, expected.earlier[0]), written, packed.row);
        expect_excused_only_while_open();

        for (size_t at = 0; at < size; at++)
            pixels[at] = any_below(256);
        expect_excused_only_while_open();
    }
}

static void a_match_shows_that_the_layouts_agree(void **state)
{
    (void)state;
    write_any_image();
    assert_int_equal(expect_judged(LAYOUT_UNTRIED, STATUS_PASS, ""), LAYOUT_AGREED);
    assert_int_equal(expect_judged(LAYOUT_AGREED, STATUS_PASS, ""), LAYOUT_AGREED);
    expect_judged(LAYOUT_DIFFERED, STATUS_FAIL, "an earlier hand-over");

    expected = (struct expectation){pattern_poison()};
    pixels = pattern_pixels(&image, expected.current);
    assert_int_equal(expect_judged(LAYOUT_UNTRIED, STATUS_PASS, ""), LAYOUT_UNTRIED);
    /* With a wider pitch, the poison that was written lies among zeros. */
    memset(pixels + packed_size(&image) - pixel_size(image.format), 0, pixel_size(image.format));
    expect_judged(LAYOUT_UNTRIED, STATUS_WARN, "implementation-defined");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(right_pixels_have_no_verdict),
        COUNTED_TEST(one_flipped_bit_is_corrupt_and_located),
        COUNTED_TEST(old_poisoned_and_zero_pixels_are_told_apart),
        COUNTED_TEST(a_wrong_pitch_is_measured_on_either_side),
        COUNTED_TEST(swapped_channels_are_named),
        COUNTED_TEST(the_picture_shows_the_slice_that_differs),
        COUNTED_TEST(a_reduced_picture_loses_no_wrong_pixel),
        COUNTED_TEST(no_layout_excuses_a_lost_write),
        COUNTED_TEST(another_layout_may_permute_pad_and_compress),
        COUNTED_TEST(a_match_shows_that_the_layouts_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
