#include "shared/data/image/layout.h"

#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/data/image/mismatch.h"
#include "shared/data/image/painting.h"

/*
 * Another layout may show a write permuted or compressed, among padding that holds anything, the
 * reader's own earlier pixels included. So a single pixel that is none of the old ones is enough.
 */
static bool shows_a_change(const struct image_spec *image, const struct expectation *expectation,
                           const uint8_t *pixels)
{
    size_t size = packed_size(image), pixel = pixel_size(image->format);
    const uint8_t *old[EARLIER_PATTERNS + 2] = {case_alloc(size),
                                                pattern_pixels(image, pattern_poison())};
    for (size_t age = 0; age < EARLIER_PATTERNS; age++)
        old[2 + age] = expected_pixels(image, expectation, age + 1);

    for (size_t at = 0; at < size; at += pixel) {
        /* The first write of all is the poison. */
        if (expectation->current.generation == 0 && memcmp(pixels + at, old[1] + at, pixel) == 0)
            return true;
        bool is_old = false;
        for (size_t i = 0; i < COUNT_OF(old); i++)
            is_old |= memcmp(pixels + at, old[i] + at, pixel) == 0;
        if (!is_old)
            return true;
    }
    return false;
}

/* A modifier's pixels may start late, behind all that another layout reads of a small image. */
static bool may_lie_apart(const struct image_spec *image)
{
    const struct modifier_spec *modifier = &image->modifier;
    return modifier->form != NO_MODIFIER && (!image->linear || modifier->offset) &&
           packed_size(image) <= KiB(8) + modifier->offset;
}

static struct image_verdict failure(struct mismatch found, const char *why, const char *rule)
{
    return (struct image_verdict){STATUS_FAIL, case_printf("read %s%s", found.text, why),
                                  .mismatch = found, .rule = rule};
}

static struct image_verdict judge_match(const struct image_spec *image, enum layout_relation layout)
{
    if (layout == LAYOUT_DIFFERED)
        return failure((struct mismatch){MISMATCH_DISPLACED, image_title(image)},
                       " as the other API wrote it, so the two agree on its layout; yet an earlier "
                       "hand-over between them, among the steps, gave wrong pixels (CL-XMEM-20)",
                       "CL-XMEM-20");
    return (struct image_verdict){STATUS_PASS, NULL,
                                  layout == LAYOUT_SAME ? LAYOUT_SAME : LAYOUT_AGREED};
}

struct image_verdict judge_image(const struct image_spec *image, struct pitches pitches,
                                 const struct expectation *expectation, const uint8_t *pixels,
                                 enum layout_relation layout)
{
    struct mismatch mismatch = find_image_mismatch(image, pitches, expectation, pixels);
    /* Repeated values, such as the poison or flat tiles, read the same in many layouts. */
    if (!mismatch.kind && (expectation->current.scale == 0 || !is_plain(expectation->strokes[0])))
        return (struct image_verdict){STATUS_PASS, NULL, layout};
    if (!mismatch.kind)
        return judge_match(image, layout);
    if (layout == LAYOUT_SAME)
        return failure(mismatch, "", NULL);
    if (layout == LAYOUT_AGREED)
        return failure(mismatch,
                       "; an earlier hand-over showed that both APIs agree on the "
                       "layout (CL-XMEM-20)",
                       mismatch.kind == MISMATCH_DISPLACED ? "CL-XMEM-20" : NULL);
    /* In another layout, a write to part of the image may lie wholly in the reader's padding. */
    if (expectation->strokes[0].area.width == 0 && !may_lie_apart(image) &&
        !shows_a_change(image, expectation, pixels))
        return failure(mismatch, "; no pixel shows the write, which no layout explains", NULL);
    return (struct image_verdict){
        STATUS_WARN, case_printf("read %s; the layout is implementation-defined", mismatch.text),
        LAYOUT_DIFFERED};
}
