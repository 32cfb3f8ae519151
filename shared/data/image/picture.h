/* A reduced view of an image that did not match, as RGB8. */
#pragma once

#include <stdint.h>

enum {
    PICTURE_SIDE = 64
};

struct picture {
    uint32_t width, height;
    uint8_t expected[PICTURE_SIDE * PICTURE_SIDE * 3];
    uint8_t actual[PICTURE_SIDE * PICTURE_SIDE * 3];
};
