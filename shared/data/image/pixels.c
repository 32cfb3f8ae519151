#include "shared/data/image/pixels.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "shared/catalogue/check.h"
#include "shared/trace/notes.h"

size_t pixel_size(struct pixel_format format)
{
    return is_packed(format) ? 4 : format.channels * format.bits / 8;
}

struct pixel_format channel_format(struct pixel_format format, size_t channel)
{
    return (struct pixel_format){1, is_packed(format) && channel == 3 ? 2 : format.bits,
                                 format.type};
}

uint32_t channel_code_in(const uint8_t *pixel, struct pixel_format format, size_t channel)
{
    size_t first = channel * format.bits, bits = channel_format(format, channel).bits;
    uint32_t code = 0;
    memcpy(&code, pixel + first / 8, howmany(first % 8 + bits, 8));
    return code >> first % 8 & UINT32_MAX >> (32 - bits);
}

size_t pixel_count(const struct image_spec *image)
{
    return (size_t)image->width * image->height * image->slices;
}

size_t packed_size(const struct image_spec *image)
{
    return pixel_count(image) * pixel_size(image->format);
}

struct word_mask format_mask(struct pixel_format format)
{
    uint32_t lowest_bits = UINT32_MAX / (UINT32_MAX >> (32 - format.bits));
    /* Codes 8 apart; depths from 0.5 to 1; the 10 bits of P010. */
    if (format.srgb_views)
        return (struct word_mask){0xf8f8f8f8, 0x04040404};
    if (format.depth && format.type == CHANNEL_FLOAT)
        return (struct word_mask){0x007fffff, 0x3f000000};
    if (format.planar && format.bits == 16)
        return (struct word_mask){0xffc0ffc0, 0};
    if (format.type == CHANNEL_SNORM)
        return (struct word_mask){UINT32_MAX, lowest_bits};
    /* An exponent that starts 01 is neither all zeros nor all ones. */
    if (format.type == CHANNEL_FLOAT)
        return (struct word_mask){~(lowest_bits << (format.bits - 2)),
                                  lowest_bits << (format.bits - 3)};
    return WHOLE_WORDS;
}

uint8_t *pattern_pixels(const struct image_spec *image, struct pattern pattern)
{
    struct word_mask mask = format_mask(image->format);
    size_t count = howmany(packed_size(image), 4);
    uint32_t *words = case_alloc(count * 4);
    for (size_t i = 0; i < count; i++)
        words[i] = (pattern_word(pattern, i) & mask.keep) | mask.set;
    NOTE(patterned, pattern, 0, mask);
    return (uint8_t *)words;
}

/* What no normal half equals becomes zero, which no pattern holds. */
static uint32_t half_code(uint32_t single)
{
    int exponent = (int)(single >> 23 & 0xff) - 127 + 15;
    if (exponent < 1 || exponent > 30 || single & 0x1fff)
        return 0;
    return (single >> 16 & 0x8000) | exponent << 10 | (single >> 13 & 0x3ff);
}

static uint32_t clamped(double value, double least, double most)
{
    return (uint32_t)llround(fmin(fmax(value, least), most));
}

static uint32_t channel_code(struct pixel_format format, const union texel *texel, size_t component)
{
    double most = UINT32_MAX >> (32 - format.bits);
    double most_signed = INT32_MAX >> (32 - format.bits);
    switch (format.type) {
    case CHANNEL_UINT:
        return clamped(texel->as_uint[component], 0, most);
    case CHANNEL_SINT:
        return clamped(texel->as_int[component], -most_signed - 1, most_signed);
    case CHANNEL_UNORM:
        return clamped(texel->as_float[component] * most, 0, most);
    case CHANNEL_SNORM:
        return clamped(texel->as_float[component] * most_signed, -most_signed, most_signed);
    default:
        return format.bits == 16 ? half_code(texel->as_uint[component]) : texel->as_uint[component];
    }
}

/* `pixel` starts zeroed. */
static void pack_texel(uint8_t *pixel, struct pixel_format format, const union texel *texel)
{
    for (size_t channel = 0; channel < format.channels; channel++) {
        size_t component = format.blue_first && channel < 3 ? 2 - channel : channel;
        uint32_t code = channel_code(channel_format(format, channel), texel, component);
        if (is_packed(format))
            *(uint32_t *)pixel |= code << channel * format.bits;
        else
            memcpy(pixel + channel * format.bits / 8, &code, format.bits / 8);
    }
}

uint8_t *texel_pixels(const struct image_spec *image, const union texel *texels)
{
    struct pixel_format format = image->format;
    uint8_t *pixels = case_alloc(packed_size(image));
    const size_t size = pixel_size(format), count = pixel_count(image);
    for (size_t i = 0; i < count; i++) {
        /* Most of a frame is flat, and converting takes far longer than comparing. */
        if (i > 0 && memcmp(texels[i].as_uint, texels[i - 1].as_uint, sizeof *texels) == 0)
            memcpy(pixels + i * size, pixels + (i - 1) * size, size);
        else
            pack_texel(pixels + i * size, format, &texels[i]);
    }
    static const char *const types[CHANNEL_TYPE_COUNT] = {"UINT", "SINT", "UNORM", "SNORM",
                                                          "FLOAT"};
    NOTE(derived, "%M = packed_texels(%p, %d, (struct texel_format){%d, %d, %t, %d})", pixels,
         (int64_t)packed_size(image), texels, (int64_t)pixel_count(image), (int64_t)format.channels,
         (int64_t)format.bits, types[format.type], (int64_t)format.blue_first);
    return pixels;
}

const uint8_t *without_srgb_error(const struct image_spec *image, const uint8_t *pixels)
{
    if (!image->format.srgb_views)
        return pixels;
    size_t size = packed_size(image);
    uint8_t *mended = case_alloc(size);
    for (size_t i = 0; i < size; i++)
        mended[i] = pixels[i] % 8 >= 2 && pixels[i] % 8 <= 6 ? pixels[i] / 8 * 8 + 4 : pixels[i];
    NOTE(derived, "%M = without_srgb_error(%p, %d)", mended, (int64_t)size, pixels, (int64_t)size);
    return mended;
}

struct pitches packed_pitches(const struct image_spec *image)
{
    uint64_t row = image->width * pixel_size(image->format);
    return (struct pitches){row, row * image->height};
}

void copy_pixels(const struct image_spec *image, void *target, struct pitches target_pitches,
                 const void *source, struct pitches source_pitches)
{
    for (size_t z = 0; z < image->slices; z++)
        for (size_t y = 0; y < image->height; y++)
            memcpy((char *)target + z * target_pitches.slice + y * target_pitches.row,
                   (const char *)source + z * source_pitches.slice + y * source_pitches.row,
                   packed_pitches(image).row);
    NOTE(copied, target, target_pitches, source, source_pitches, packed_pitches(image).row,
         image->height, image->slices);
}

static bool format_exists(struct pixel_format format)
{
    if (format.type == CHANNEL_UNORM || format.type == CHANNEL_SNORM)
        return format.bits < 32;
    return format.type != CHANNEL_FLOAT || format.bits > 8;
}

const struct pixel_format *all_pixel_formats(size_t *count)
{
    static struct pixel_format formats[3 * 3 * CHANNEL_TYPE_COUNT];
    struct pixel_format format = {0};
    *count = 0;
    for (format.channels = 4; format.channels > 0; format.channels /= 2)
        for (format.bits = 8; format.bits <= 32; format.bits *= 2)
            for (format.type = 0; format.type < CHANNEL_TYPE_COUNT; format.type++)
                if (format_exists(format))
                    formats[(*count)++] = format;
    formats[(*count)++] = (struct pixel_format){4, 8, CHANNEL_UNORM, true};
    return formats;
}

static const struct pixel_format special_formats[] = {
    {4, 10, CHANNEL_UNORM},
    {4, 10, CHANNEL_UNORM, .blue_first = true},
    {4, 8, CHANNEL_UNORM, .srgb_views = true},
    {4, 8, CHANNEL_UNORM, .blue_first = true, .srgb_views = true},
    {1, 16, CHANNEL_UNORM, .depth = true},
    {1, 32, CHANNEL_FLOAT, .depth = true},
    {1, 8, CHANNEL_UNORM, .planar = true},
    {1, 16, CHANNEL_UNORM, .planar = true},
};
static const char *const special_names[COUNT_OF(special_formats)] = {"rgb10a2_unorm",
                                                                     "bgr10a2_unorm",
                                                                     "rgba8_srgb_views",
                                                                     "bgra8_srgb_views",
                                                                     "d16_unorm",
                                                                     "d32_float",
                                                                     "nv12",
                                                                     "p010"};

const struct pixel_format *special_pixel_formats(size_t *count)
{
    *count = COUNT_OF(special_formats);
    return special_formats;
}

static const char *special_name(struct pixel_format format)
{
    for (size_t i = 0; i < COUNT_OF(special_formats); i++)
        if (memcmp(&format, &special_formats[i], sizeof format) == 0)
            return special_names[i];
    return NULL;
}

bool is_special(struct pixel_format format)
{
    return special_name(format) != NULL;
}

const char *format_name(struct pixel_format format, char name[FORMAT_NAME_SIZE])
{
    static const char *const types[CHANNEL_TYPE_COUNT] = {"uint", "sint", "unorm", "snorm",
                                                          "float"};
    if (is_special(format))
        snprintf(name, FORMAT_NAME_SIZE, "%s", special_name(format));
    else
        snprintf(name, FORMAT_NAME_SIZE, "%.*s%u_%s", (int)format.channels,
                 format.blue_first ? "bgra" : "rgba", format.bits, types[format.type]);
    return name;
}

static void describe_tiling(const struct image_spec *image, char *text, size_t size)
{
    const struct modifier_spec *modifier = &image->modifier;
    const char *form = modifier->form == MODIFIER_BY_LIST ? "listed" : "stated";
    if (modifier->form == NO_MODIFIER)
        snprintf(text, size, "%s", image->linear ? "linear" : "optimal");
    else if (modifier->value == ANY_MODIFIER)
        snprintf(text, size, "any-modifier");
    else
        snprintf(text, size, "%s-modifier-0x%" PRIx64, form, modifier->value);
}

void image_describe(const struct image_spec *image, char *text, size_t size)
{
    static const char *const shapes[IMAGE_SHAPE_COUNT] = {"",         "1D", "1D array",    "2D",
                                                          "2D array", "3D", "multisampled"};
    char format[FORMAT_NAME_SIZE], tiling[40];
    describe_tiling(image, tiling, sizeof tiling);
    snprintf(text, size, "%ux%ux%u %s %s %s%s", image->width, image->height, image->slices, tiling,
             shapes[image->shape], format_name(image->format, format),
             image->disjoint ? " disjoint" : "");
    if (image->level)
        snprintf(text + strlen(text), size - strlen(text), " level-%u", image->level);
}

const char *image_title(const struct image_spec *image)
{
    char text[120];
    image_describe(image, text, sizeof text);
    return case_printf("the %s image", text);
}
