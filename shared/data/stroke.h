/* What one write makes of its pattern, and where. */
#pragma once

#include <stdint.h>

enum content_kind {
    CONTENT_NOISE,  /* every word differs, so nothing compresses */
    CONTENT_TILES,  /* of an image: flat tiles, each with a colour of its own */
    CONTENT_FLAT,   /* one colour or word */
    CONTENT_COUNTS, /* of a buffer: one small word, which is safe as a number of work groups */
    CONTENT_KIND_COUNT
};
extern const char *const content_kind_names[CONTENT_KIND_COUNT];

/* A rectangle of a 2D image. With no width it stands for all of any image. */
struct area {
    uint16_t x, y, width, height;
};

struct stroke {
    enum content_kind kind;
    struct area area;
};
