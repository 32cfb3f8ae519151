#include "worker/compare.h"

#include <inttypes.h>
#include <string.h>

#include "shared/data/image/mismatch.h"
#include "shared/data/image/painting.h"
#include "shared/trace/notes.h"
#include "worker/dispatch.h"

static void compare_words(const struct access *access, const void *data)
{
    struct mismatch found = find_mismatch(&access->content, data, access->position, access->size);
    if (found.kind)
        fail_with(MISMATCH_EVIDENCE(SOURCE_LINE, found), "read %s", found.text);
}

static void note_check(const struct access *access, const struct image_spec *image,
                       const uint8_t *pixels)
{
    const uint8_t *expected = expected_pixels(image, &access->content, 0);
    size_t size = packed_size(image);
    if (memcmp(expected, pattern_pixels(image, access->content.current), size) != 0)
        NOTE(checks_bytes, pixels, expected, size);
    else
        NOTE(checks_words, pixels, size, access->content.current, 0, format_mask(image->format),
             memcmp(pixels, expected, size) == 0);
}

static enum layout_relation compare_pixels(const struct access *access, const void *data,
                                           const struct image_spec *image, struct pitches pitches)
{
    const uint8_t *pixels =
        without_srgb_error(image, reads_texels(access->route) ? texel_pixels(image, data) : data);
    struct image_verdict verdict =
        judge_image(image, pitches, &access->content, pixels, access->layout);
    /* The picture goes with the reason: that of a failure, or else of the first advice. */
    struct picture *picture = &this_worker.progress->picture;
    if (verdict.status == STATUS_FAIL || (verdict.status == STATUS_WARN && picture->width == 0))
        draw_image_mismatch(image, &access->content, pixels, picture);
    /* Pixels that another layout may explain are no check. A failure directly follows its note. */
    bool layout_is_known = verdict.layout == LAYOUT_SAME || verdict.layout == LAYOUT_AGREED;
    if (recorder &&
        (verdict.status == STATUS_FAIL || (verdict.status == STATUS_PASS && layout_is_known)))
        note_check(access, image, pixels);
    struct evidence *evidence = MISMATCH_EVIDENCE(SOURCE_LINE, verdict.mismatch);
    evidence->rule = verdict.rule;
    if (verdict.status == STATUS_FAIL)
        fail_with(evidence, "%s", verdict.reason);
    if (verdict.status == STATUS_WARN)
        advise("%s", verdict.reason);
    return verdict.layout;
}

char *collect_readout(const struct step *step, uint64_t size)
{
    struct readout readout = worker_api()->collect(step);
    if (size > readout.size)
        suite_error("the script used %" PRIu64 " bytes of a read that gave %" PRIu64, size,
                    readout.size);
    return readout.bytes;
}

struct answer compare_readout(const struct step *step)
{
    const struct access *access = &step->access;
    const struct memory_description memory = worker_api()->describe_memory(step);
    uint64_t size = readout_size(&memory.spec, access);
    char *data = collect_readout(step, access->offset + size) + access->offset;
    enum layout_relation layout = LAYOUT_SAME;
    if (is_image(&memory.spec))
        layout = compare_pixels(access, data, &memory.spec.image, memory.layout.pitches);
    else
        compare_words(access, data);
    /* These bytes must not answer for a later read that does nothing. */
    memset(data, 0, size);
    NOTE(wrote, data, size);
    return (struct answer){ANSWER_LAYOUT, .layout = layout};
}
