#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/report/html/parts.h"
#include "shared/catalogue/check.h"
#include "shared/data/image/picture.h"
#include "shared/fields.h"

enum {
    SIDE_LIMIT = 4096,
    RGB = 3,
};

/* NULL unless `hex` spells exactly `size` bytes. */
static uint8_t *decode(const char *hex, size_t size)
{
    if (strlen(hex) != size * 2 || strspn(hex, "0123456789abcdefABCDEF") != size * 2)
        return NULL;
    uint8_t *bytes = must_alloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    return bytes;
}

static xmlNode *add_figure(xmlNode *parent, png_image image, const uint8_t *pixels,
                           const char *caption)
{
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *png = must_alloc(size);
    if (!png_image_write_to_memory(&image, png, &size, 0, pixels, 0, NULL))
        suite_error("could not encode a picture: %s", image.message);
    char *encoded = must_alloc(size * 3 + 1);
    for (size_t i = 0; i < size; i++)
        sprintf(encoded + i * 3, "%%%02x", png[i]);

    xmlNode *figure = add_element(parent, "figure", NULL);
    xmlNode *shown = add_void_element(figure, "img");
    set_attribute(shown, "alt", "%s", caption);
    set_attribute(shown, "src", "data:image/png,%s", encoded);
    free(encoded);
    free(png);
    return add_text(add_element(figure, "figcaption", NULL), "%s", caption);
}

/* Red wherever the pixels differ at all: the data is noise, so by how much means nothing. */
static void add_difference(xmlNode *parent, png_image image, const uint8_t *expected,
                           const uint8_t *actual)
{
    size_t pixels = (size_t)image.width * image.height, wrong = 0;
    uint8_t *mask = must_alloc(pixels * RGB);
    for (size_t at = 0; at < pixels * RGB; at += RGB) {
        if (memcmp(expected + at, actual + at, RGB) == 0)
            continue;
        memcpy(mask + at, (uint8_t[RGB]){255, 96, 96}, RGB);
        wrong++;
    }
    add_text(add_figure(parent, image, mask, "difference"),
             ": red means wrong, %zu of the %zu shown", wrong, pixels);
    free(mask);
}

bool add_picture(xmlNode *parent, const json_t *picture)
{
    json_int_t width = integer_field(picture, "width"), height = integer_field(picture, "height");
    if (width < 1 || width > SIDE_LIMIT || height < 1 || height > SIDE_LIMIT)
        return false;

    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    uint8_t *expected = decode(text_field(picture, "expected"), width * height * RGB);
    uint8_t *actual = decode(text_field(picture, "actual"), width * height * RGB);
    bool whole = expected && actual;
    if (whole) {
        add_text(add_figure(parent, image, expected, "expected"), ": one slice, reduced");
        add_text(add_figure(parent, image, actual, "actual"), ": one slice, reduced");
        add_difference(parent, image, expected, actual);
        add_text(add_element(parent, "p", "quiet"),
                 "This is the first wrong slice, reduced to at most %d pixels a side. A reduced "
                 "pixel is wrong if any behind it is.",
                 PICTURE_SIDE);
    }
    free(expected);
    free(actual);
    return whole;
}
