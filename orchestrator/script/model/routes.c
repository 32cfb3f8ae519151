/* Which accesses a route can make, and what it can write. */
#include "orchestrator/script/model/parts.h"
#include "shared/data/image/painting.h"

static void check_flags(struct model *m, const struct instruction *in,
                        const struct memory_spec *spec, enum touch touch)
{
    static const unsigned allowed[PERMISSION_COUNT] = {
        [MAY_READ_AND_WRITE] = READS | WRITES, [MAY_ONLY_READ] = READS, [MAY_ONLY_WRITE] = WRITES};
    bool by_kernel = in->route == BY_KERNEL || in->route == BY_SAMPLER;
    bool by_host = in->route == BY_TRANSFER || in->route == BY_MAP;
    if (m->processes[in->who.process].api == API_OPENCL && (by_kernel || by_host) &&
        touch & ~allowed[by_kernel ? spec->kernels : spec->host])
        refuse(m, ACCESS_FLAGS, "the flags of %s do not let %s do this", what(m, in->names[0]),
               by_kernel ? "kernels" : "the host");
}

static void check_kind(struct model *m, const struct instruction *in, const struct object *object,
                       enum touch touch)
{
    const struct route_traits *traits = &route_traits[in->route];
    if (in->route == BY_FILL &&
        (touch != WRITES || object->kind == OBJECT_IMAGE || object->size % 4))
        refuse(m, FORMAT_RULE, "by=fill only writes buffers of whole 4-byte words");
    if (!((touch & WRITES ? traits->writes : traits->reads) & BIT(object->kind)))
        refuse(m, FORMAT_RULE, "by=%s only %s %s", route_names[in->route],
               traits->writes ? "writes" : "reads",
               (traits->writes | traits->reads) == IMAGES ? "images" : "buffers");
    if (in->route == BY_MAP && object->whole && m->memories[object->payload].spec.mapped &&
        m->processes[in->who.process].api == API_VULKAN)
        refuse(m, FORMAT_RULE, "Vulkan maps a whole buffer, and no part");
}

/* Other words could ask for more work groups than a device allows. */
static void require_counts(struct model *m, const struct instruction *in,
                           const struct object *object)
{
    const struct contents *contents = &m->memories[object->payload].contents;
    for (size_t i = 0; i < contents->region_count; i++) {
        const struct region *region = &contents->regions[i];
        if (region->offset < object->offset + object->size &&
            region->offset + region->size > object->offset + in->offset &&
            region->content.strokes[0].kind != CONTENT_COUNTS)
            refuse(m, FORMAT_RULE, "by=indirect reads only what was written with content=counts");
    }
    if (object->size < in->offset + 3 * 4)
        refuse(m, FORMAT_RULE, "by=indirect reads at least the 12 bytes of one dispatch");
}

/* No copy can stand in for another route here. */
static void check_samples(struct model *m, enum route route, enum touch touch)
{
    const unsigned writes = BIT(BY_DRAW) | BIT(BY_LOAD_OP) | BIT(BY_PASS_CLEAR) | BIT(BY_CLEAR);
    if (!((touch & WRITES ? writes : BIT(BY_KERNEL)) & BIT(route)))
        refuse(m, FORMAT_RULE,
               "a multisampled image is written by draw, load-op, pass-clear or clear, and read by "
               "kernel");
}

void check_access(struct model *m, const struct instruction *in, const struct object *object,
                  enum touch touch)
{
    const struct memory_spec *spec = &m->memories[object->payload].spec;
    const char *route = route_names[in->route];
    check_kind(m, in, object, touch);
    check_flags(m, in, spec, touch);
    if (spec->image.shape == IMAGE_MULTISAMPLED)
        check_samples(m, in->route, touch);
    if (route_has(in->route, NEEDS_GRAPHICS_USAGE) && spec->usage == USAGE_STORAGE)
        refuse(m, RESOURCE_USAGE, "by=%s needs %s to have usage=graphics or usage=both", route,
               what(m, in->names[0]));
    if (route_has(in->route, FETCHES) &&
        (object->size % 4 != 0 || object->size > in->offset + LONGEST_FETCH))
        refuse(m, FORMAT_RULE, "by=%s reads whole 4-byte words, and at most %d bytes", route,
               LONGEST_FETCH);
    if (in->route == BY_INDIRECT)
        require_counts(m, in, object);
    need_route(m, in->who.process, in->route);
}

static void check_area(struct model *m, const struct instruction *in,
                       const struct memory_payload *payload)
{
    const struct stroke *earlier = payload->contents.regions[0].content.strokes;
    if (!area_lies_within(in->stroke.area, &payload->spec.image))
        refuse(m, FORMAT_RULE, "an area lies within a 2D image of one plane");
    if (in->route == BY_CLEAR)
        refuse(m, FORMAT_RULE, "by=clear takes no area; pass-clear and load-op do");
    size_t in_a_row = 0;
    while (in_a_row < EARLIER_PATTERNS && earlier[in_a_row].area.width)
        in_a_row++;
    if (in_a_row == EARLIER_PATTERNS)
        refuse(m, FORMAT_RULE, "at most %d writes of an image in a row may have an area",
               EARLIER_PATTERNS);
}

struct stroke stroke_of(struct model *m, const struct instruction *in, const struct object *object)
{
    struct stroke stroke = in->stroke;
    bool image = object->kind == OBJECT_IMAGE;
    if (stroke.kind == (image ? CONTENT_COUNTS : CONTENT_TILES))
        refuse(m, FORMAT_RULE, "content=%s is only for %s", content_kind_names[stroke.kind],
               image ? "buffers" : "images");
    if (route_has(in->route, WRITES_FLAT) && stroke.kind == CONTENT_TILES)
        refuse(m, FORMAT_RULE, "by=%s writes one colour, and so no tiles", route_names[in->route]);
    if (route_has(in->route, WRITES_FLAT) && stroke.kind == CONTENT_NOISE)
        stroke.kind = CONTENT_FLAT;
    if (stroke.area.width)
        check_area(m, in, &m->memories[object->payload]);
    return stroke;
}
