/*
 * OpenCL need not find an image's pixels where Vulkan does. That excuses wrong pixels only
 * while a difference of layout could explain them.
 */
#pragma once

#include "shared/catalogue/outcome.h"
#include "shared/data/image/pixels.h"
#include "shared/data/mismatch.h"

/* What is known of the layouts that an image's writer and its reader use. */
enum layout_relation {
    LAYOUT_SAME, /* by a rule, or because both use one API */
    LAYOUT_UNTRIED,
    LAYOUT_AGREED,   /* a read across the APIs has matched */
    LAYOUT_DIFFERED, /* a read across the APIs has not */
    LAYOUT_RELATION_COUNT
};

struct image_verdict {
    enum status status;          /* pass, warn or fail */
    const char *reason;          /* NULL for a pass; valid until the case ends */
    enum layout_relation layout; /* for the image's next read across the APIs */
    struct mismatch mismatch;
    const char *rule; /* NULL unless the failure is that the layout changed */
};

/* Judges the packed `pixels` that were read. `pitches` are the exporter's. */
struct image_verdict judge_image(const struct image_spec *image, struct pitches pitches,
                                 const struct expectation *expectation, const uint8_t *pixels,
                                 enum layout_relation layout);
