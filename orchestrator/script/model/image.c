/* Which images a script can declare, and who can have them. */
#include "orchestrator/script/model/parts.h"

enum {
    /* Every OpenCL device of the full profile takes these. */
    LONGEST_SIDE = 8192,
    LONGEST_3D_SIDE = 2048,
    MOST_SLICES = 256,
};

static void check_extent(struct model *m, const struct memory_spec *spec)
{
    const struct image_spec *image = &spec->image;
    bool flat = image->shape == IMAGE_1D || image->shape == IMAGE_1D_ARRAY;
    bool single = image->shape == IMAGE_1D || image->shape == IMAGE_2D;
    uint32_t longest = image->shape == IMAGE_3D ? LONGEST_3D_SIDE : LONGEST_SIDE;
    if ((flat && image->height > 1) || (single && image->slices > 1))
        refuse(m, FORMAT_RULE,
               "an extent is WIDTHxHEIGHTxSLICES, with 1 for a side that the shape "
               "does not have");
    if (image->shape == IMAGE_3D && image->slices == 1)
        refuse(m, FORMAT_RULE, "a 3D image has at least two slices");
    if (image->width > longest || image->height > longest || image->slices > MOST_SLICES)
        refuse(m, FORMAT_RULE, "this image may be at most %ux%ux%d", longest, longest, MOST_SLICES);
    if ((uint64_t)image->width * image->height * image->slices >
        LONGEST_ACCESS / sizeof(union texel))
        refuse(m, FORMAT_RULE, "an image may have at most %zu pixels",
               LONGEST_ACCESS / sizeof(union texel));
    if (image->shape == IMAGE_MULTISAMPLED && image->slices != SAMPLE_COUNT)
        refuse(m, FORMAT_RULE, "a multisampled image's extent is WIDTHxHEIGHTx%d", SAMPLE_COUNT);
    if (image->format.planar && (image->width % 2 != 0 || image->height % 3 != 0))
        refuse(m, FORMAT_RULE,
               "a planar image has an even width, and its height counts the rows of "
               "both planes, so that 64x48 is a picture of 64x32");
    unsigned doublings = (image->shape == IMAGE_3D ? 3 : 2) * image->level;
    if (image->level &&
        (uint64_t)pixel_count(image) << doublings > LONGEST_ACCESS / sizeof(union texel))
        refuse(m, FORMAT_RULE, "level 0 of this image would have too many pixels");
}

static void check_kind(struct model *m, const struct memory_spec *spec)
{
    const struct image_spec *image = &spec->image;
    const struct pixel_format *format = &image->format;
    bool multisampled = image->shape == IMAGE_MULTISAMPLED;
    if ((format->depth || format->planar) &&
        (image->shape != IMAGE_2D || image->margin || spec->mapped))
        refuse(m, FORMAT_RULE, "a depth or planar image is 2D, has no margin and is not mapped");
    if ((image->level || multisampled) && (image->linear || format->planar))
        refuse(m, FORMAT_RULE, "a linear or planar image has one level and one sample");
    if (multisampled && (image->level || spec->usage != USAGE_GRAPHICS))
        refuse(m, FORMAT_RULE, "a multisampled image has one level, and usage=graphics");
    if (format->planar && (spec->usage != USAGE_STORAGE || spec->handover != HANDOVER_GENERAL))
        refuse(m, FORMAT_RULE, "a planar image is only copied, so it takes no usage or handover");
    if (image->disjoint && (!format->planar || spec->dedicated))
        refuse(m, FORMAT_RULE, "only a planar image that is not dedicated can be disjoint");
    if (image->modifier.form != NO_MODIFIER &&
        ((image->shape == IMAGE_2D && !can_have_modifier(image)) ||
         (format->planar && image->modifier.form != MODIFIER_BY_LIST)))
        refuse(m, FORMAT_RULE,
               "a modifier goes with no level, depth or sRGB views, and for planes only by list, "
               "when they are not disjoint");
}

void check_image(struct model *m, const struct memory_spec *spec)
{
    const struct image_spec *image = &spec->image;
    check_extent(m, spec);
    check_kind(m, spec);
    if ((image->margin || spec->mapped) && !image->linear)
        refuse(m, FORMAT_RULE, "only a linear image can be mapped or have a margin");
    if (spec->usage != USAGE_STORAGE && image->shape != IMAGE_2D &&
        image->shape != IMAGE_MULTISAMPLED)
        refuse(m, FORMAT_RULE, "only a 2D image can have graphics usage");
    if (spec->changes_layout && spec->handover == HANDOVER_GENERAL)
        refuse(m, FORMAT_RULE, "changes-layout needs a handover other than general");
    if (spec->handover == HANDOVER_ATTACHMENT && spec->usage == USAGE_STORAGE)
        refuse(m, RESOURCE_USAGE, "handover=attachment needs usage=graphics or usage=both");
}

void check_image_user(struct model *m, process_id process, const struct memory_spec *spec)
{
    const struct model_process *user = &m->processes[process];
    const struct image_spec *image = &spec->image;
    if ((image->format.depth || image->shape == IMAGE_MULTISAMPLED) &&
        user->habits.family != FAMILY_GRAPHICS)
        refuse(m, QUEUE_FAMILY,
               "a depth or multisampled image needs a graphics queue, and %s has none",
               who(m, process));
    if (spec->changes_layout && user->api != API_VULKAN)
        refuse(m, FORMAT_RULE,
               "with changes-layout both sides name the change, and only Vulkan can");
    if (image->format.planar && user->api == API_OPENCL && spec->dedicated)
        refuse(m, FORMAT_RULE,
               "OpenCL takes a planar image as a buffer, so it cannot be dedicated");
    if (image->format.planar && user->api == API_OPENCL)
        need_offer(m, process, OBJECT_BUFFER, spec->handle, ABILITY_IMPORT);
}
