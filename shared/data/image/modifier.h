/* DRM format modifiers: layouts that have a name outside the driver. Only 2D images have one. */
#pragma once

#include <stdint.h>

#define MODIFIER_LINEAR UINT64_C(0)
/* DRM_FORMAT_MOD_INVALID, which names no layout. */
#define ANY_MODIFIER UINT64_C(0x00ffffffffffffff)

/*
 * How the exporter creates the image. The importer of an opaque_fd does the same (VK-XMEM-13), and
 * that of a dma_buf always states the layout that the exporter reported.
 */
enum modifier_form {
    NO_MODIFIER,
    MODIFIER_BY_LIST,   /* of that one, or for ANY_MODIFIER of all that suit the image */
    MODIFIER_BY_LAYOUT, /* the driver's own, apart from the two fields below */
    MODIFIER_FORM_COUNT
};

struct modifier_spec {
    _Alignas(8) uint64_t value; /* as on the wire */
    enum modifier_form form;
    uint32_t offset;    /* added to that of each plane */
    uint32_t row_pitch; /* of a linear image, or 0 */
};
