#include "shared/data/image/mismatch.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "shared/catalogue/check.h"
#include "shared/data/image/painting.h"

enum {
    /* So many bytes in a row do not occur in another place by chance. */
    TELLING_RUN = 8,
    MOST_SEARCHES = 256,
};

struct comparison {
    const struct image_spec *image;
    size_t pixel, size;
    const uint8_t *actual, *expected;
    size_t wrong, first_wrong;
};

struct place {
    int64_t x, y, z; /* x counts bytes */
};

static struct place place_of(const struct image_spec *image, size_t at)
{
    struct pitches packed = packed_pitches(image);
    return (struct place){at % packed.row, at % packed.slice / packed.row, at / packed.slice};
}

static const char *coordinates(const struct comparison *c, size_t at)
{
    struct place place = place_of(c->image, at);
    return case_printf("(%" PRId64 ", %" PRId64 ", %" PRId64 ")", place.x / (int64_t)c->pixel,
                       place.y, place.z);
}

static bool is_wrong(const struct comparison *c, size_t at)
{
    return memcmp(c->actual + at, c->expected + at, c->pixel) != 0;
}

/* How many of the wrong pixels equal those of `other`. */
static size_t count_like(const struct comparison *c, const uint8_t *other)
{
    size_t count = 0;
    for (size_t at = c->first_wrong; at < c->size; at += c->pixel)
        count += is_wrong(c, at) && memcmp(c->actual + at, other + at, c->pixel) == 0;
    return count;
}

/* Either side may be the one that strays from the pitch, so this gives what each would be using. */
static const char *blame_pitch(const char *name, int64_t pitch, int64_t shift, int64_t read_at,
                               int64_t written_at)
{
    bool reader = read_at > 0 && shift % read_at == 0;
    bool writer = written_at > 0 && shift % written_at == 0;
    if (!reader && !writer)
        return "";
    return case_printf(
        ", as if the %s pitch were not %" PRId64 " bytes but %s%s%s", name, pitch,
        reader ? case_printf("%" PRId64 " for the reader", pitch + shift / read_at) : "",
        reader && writer ? " or " : "",
        writer ? case_printf("%" PRId64 " for the writer", pitch - shift / written_at) : "");
}

static const char *explain_displacement(const struct comparison *c, struct pitches pitches,
                                        size_t at, size_t origin)
{
    if (pitches.row == 0)
        pitches = packed_pitches(c->image);
    struct place read = place_of(c->image, at), written = place_of(c->image, origin);
    int64_t shift = written.x - read.x + (written.y - read.y) * (int64_t)pitches.row +
                    (written.z - read.z) * (int64_t)pitches.slice;
    const char *cause = "";
    if (c->first_wrong >= packed_pitches(c->image).slice)
        cause = blame_pitch("slice", (int64_t)pitches.slice, shift, read.z, written.z);
    else if (c->first_wrong >= packed_pitches(c->image).row)
        cause = blame_pitch("row", (int64_t)pitches.row, shift, read.y, written.y);
    return case_printf("displaced pixels: %s holds what was written at %s%s", coordinates(c, at),
                       coordinates(c, origin), cause);
}

static const char *find_displacement(const struct comparison *c, struct pitches pitches)
{
    size_t searches = 0;
    for (size_t at = c->first_wrong; at + TELLING_RUN <= c->size && searches < MOST_SEARCHES;
         at += MAX(c->pixel, TELLING_RUN)) {
        if (!is_wrong(c, at))
            continue;
        searches++;
        const uint8_t *origin = memmem(c->expected, c->size, c->actual + at, TELLING_RUN);
        if (origin && origin != c->expected + at && (origin - c->expected) % c->pixel == 0)
            return explain_displacement(c, pitches, at, origin - c->expected);
    }
    return NULL;
}

static const uint8_t *with_red_and_blue_swapped(const struct comparison *c)
{
    size_t channel = c->image->format.bits / 8;
    uint8_t *swapped = memcpy(case_alloc(c->size), c->expected, c->size);
    for (size_t at = 0; at < c->size; at += c->pixel) {
        memcpy(swapped + at, c->expected + at + 2 * channel, channel);
        memcpy(swapped + at + 2 * channel, c->expected + at, channel);
    }
    return swapped;
}

/*
 * A wrong pitch drags padding in with it, so in noise any pixel found elsewhere settles the kind.
 * Other content has many pixels of one value, and so cannot say where a wrong one came from.
 */
static struct mismatch describe_kind(const struct comparison *c, struct pitches pitches,
                                     const struct expectation *expectation)
{
    bool plain = is_plain(expectation->strokes[0]);
    const char *displacement = plain ? find_displacement(c, pitches) : NULL;
    if (displacement)
        return (struct mismatch){MISMATCH_DISPLACED, displacement};
    size_t count = count_like(c, pattern_pixels(c->image, pattern_poison()));
    if (count * 2 >= c->wrong)
        return (struct mismatch){
            MISMATCH_NEVER_WRITTEN,
            case_printf("never-written pixels: %zu still hold the poison", count)};
    count = count_like(c, case_alloc(c->size));
    if (count * 2 >= c->wrong)
        return (struct mismatch){
            MISMATCH_NEVER_WRITTEN,
            case_printf("never-written pixels: %zu are zero, without even the poison", count)};
    for (size_t age = 0; age < EARLIER_PATTERNS; age++) {
        count = count_like(c, expected_pixels(c->image, expectation, age + 1));
        if (count * 2 >= c->wrong)
            return (struct mismatch){MISMATCH_STALE,
                                     case_printf("stale pixels: %zu are generation %u, expected %u",
                                                 count, expectation->earlier[age].generation,
                                                 expectation->current.generation)};
    }
    if (c->image->format.channels == 4 && !is_packed(c->image->format) &&
        count_like(c, with_red_and_blue_swapped(c)) * 2 >= c->wrong)
        return (struct mismatch){MISMATCH_CORRUPT, "corrupt pixels: red and blue are swapped"};
    if (!plain && memmem(c->expected, c->size, c->actual + c->first_wrong, c->pixel))
        return (struct mismatch){MISMATCH_DISPLACED,
                                 "displaced pixels: the first holds a colour from another place"};
    return (struct mismatch){MISMATCH_CORRUPT, "corrupt pixels"};
}

static const char *channel_codes(struct pixel_format format, const uint8_t *pixel)
{
    const char *text = "";
    for (size_t channel = 0; channel < format.channels; channel++) {
        uint32_t code = channel_code_in(pixel, format, channel);
        text = case_printf("%s%s0x%0*x", text, channel ? " " : "", (int)format.bits / 4, code);
    }
    return text;
}

static struct comparison compare(const struct image_spec *image,
                                 const struct expectation *expectation, const uint8_t *pixels)
{
    struct comparison c = {image, pixel_size(image->format), packed_size(image), pixels,
                           expected_pixels(image, expectation, 0)};
    if (memcmp(c.actual, c.expected, c.size) == 0)
        return c;
    for (size_t at = 0; at < c.size; at += c.pixel)
        if (is_wrong(&c, at) && c.wrong++ == 0)
            c.first_wrong = at;
    return c;
}

struct mismatch find_image_mismatch(const struct image_spec *image, struct pitches pitches,
                                    const struct expectation *expectation, const uint8_t *pixels)
{
    struct comparison c = compare(image, expectation, pixels);
    if (c.wrong == 0)
        return (struct mismatch){MISMATCH_NONE};
    struct mismatch found = describe_kind(&c, pitches, expectation);
    found.actual = channel_codes(image->format, c.actual + c.first_wrong);
    found.expected = channel_codes(image->format, c.expected + c.first_wrong);
    found.text = case_printf("%s; %zu of %zu pixels of %s are wrong, first at %s: %s, expected %s",
                             found.text, c.wrong, pixel_count(image), image_title(image),
                             coordinates(&c, c.first_wrong), found.actual, found.expected);
    return found;
}

/* Every byte of the pixel has a share in the colour, so that any wrong one shows. */
static void paint(uint8_t rgb[3], const uint8_t *pixel, size_t size)
{
    memset(rgb, 0, 3);
    for (size_t i = 0; i < MAX(size, 3); i++)
        rgb[i % 3] ^= pixel[i % size];
}

void draw_image_mismatch(const struct image_spec *image, const struct expectation *expectation,
                         const uint8_t *pixels, struct picture *picture)
{
    struct comparison c = compare(image, expectation, pixels);
    if (c.wrong == 0)
        return;
    struct pitches packed = packed_pitches(image);
    size_t slice = c.first_wrong / packed.slice * packed.slice;
    size_t width = picture->width = MIN(image->width, PICTURE_SIDE);
    size_t height = picture->height = MIN(image->height, PICTURE_SIDE);
    memset(picture->expected, 0, sizeof picture->expected);
    memset(picture->actual, 0, sizeof picture->actual);
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++) {
            size_t at = slice + y * packed.row + x * c.pixel;
            size_t cell = (y * height / image->height * width + x * width / image->width) * 3;
            /* A cell that stands for several pixels keeps the first wrong one. */
            if (memcmp(picture->expected + cell, picture->actual + cell, 3) != 0)
                continue;
            paint(picture->expected + cell, c.expected + at, c.pixel);
            paint(picture->actual + cell, c.actual + at, c.pixel);
        }
    }
}
