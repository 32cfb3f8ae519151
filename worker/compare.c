#include "worker/compare.h"

#include <string.h>

#include "consumers/opencl/steps.h"
#include "consumers/vulkan/steps.h"
#include "shared/image/mismatch.h"
#include "shared/opencl/objects.h"
#include "shared/vulkan/memory.h"

static void compare_words(const struct access *access, const void *data)
{
    const char *mismatch =
        describe_mismatch(&access->content, data, access->position, access->size);
    if (mismatch)
        fail_case("read %s", mismatch);
}

static enum layout_relation compare_pixels(const struct access *access, const void *data,
                                           const struct image_spec *image, struct pitches pitches)
{
    const uint8_t *pixels = reads_texels(access->route) ? texel_pixels(image, data) : data;
    struct image_verdict verdict =
        judge_image(image, pitches, &access->content, pixels, access->layout);
    /* The picture goes with the reason: that of a failure, or else of the first advice. */
    struct picture *picture = &this_worker.trail->picture;
    if (verdict.status == STATUS_FAIL || (verdict.status == STATUS_WARN && picture->width == 0))
        draw_image_mismatch(image, access->content.current, pixels, picture);
    if (verdict.status == STATUS_FAIL)
        fail_case("%s", verdict.reason);
    if (verdict.status == STATUS_WARN)
        advise("%s", verdict.reason);
    return verdict.layout;
}

static void compare(const struct access *access, char *staged, const struct memory_spec *spec,
                    const struct memory_layout *layout)
{
    char *data = staged + access->offset;
    if (is_image(spec))
        this_worker.answer = compare_pixels(access, data, &spec->image, layout->pitches);
    else
        compare_words(access, data);
    /* These bytes must not answer for a later read that does nothing. */
    memset(data, 0, staged_size(spec, access));
}

void opencl_compare(const struct step *step)
{
    const struct opencl_memory *memory = opencl_memory(step);
    compare(&step->access, opencl_collect(step), &memory->spec, &memory->layout);
}

void vulkan_compare(const struct step *step)
{
    const struct vulkan_memory *memory = vulkan_memory(step);
    compare(&step->access, vulkan_collect(step), &memory->spec, &memory->layout);
}
