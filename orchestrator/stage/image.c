#include "orchestrator/stage/image.h"

static bool find_routes(struct stage *stage, struct actor *exporter, struct memory_spec *spec)
{
    bool vulkan_imports = false;
    struct actor *sides[] = {stage->producer, stage->consumer};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        if (sides[i]->api == API_VULKAN)
            vulkan_imports |= !same_context(sides[i], exporter);
        else if (!(spec->routes[API_OPENCL] = answered_routes(
                       ask(sides[i], (struct step){OP_QUERY_IMAGE, .memory = *spec}))))
            return false;
    }
    spec->routes[API_VULKAN] = answered_routes(ask(
        exporter, (struct step){OP_QUERY_IMAGE, .also_imported = vulkan_imports, .memory = *spec}));
    if (!spec->routes[API_VULKAN] || !spec->mapped)
        return spec->routes[API_VULKAN] != 0;
    return answered_memory_types(ask(exporter, (struct step){OP_QUERY_TYPES, .memory = *spec}));
}

static struct memory *offer_image(struct stage *stage, struct memory_spec spec)
{
    spec.handle = memory_handle(stage);
    spec.size = packed_size(&spec.image);
    struct actor *exporter =
        choose_exporter(stage->producer, stage->consumer, OBJECT_IMAGE, spec.handle);
    if (!find_routes(stage, exporter, &spec))
        return NULL;

    struct memory *image = allocate(exporter, spec);
    if (!spec.image.linear || !offers(API_OPENCL, OBJECT_IMAGE, spec.handle, "assume_linear"))
        image->payload->layout = LAYOUT_UNTRIED;
    if (!offer_memory(stage->consumer, image) || !offer_memory(stage->producer, image))
        return NULL;
    acquire(stage->producer, image);
    return image;
}

struct memory *share_image(struct stage *stage, struct memory_spec spec)
{
    struct memory *image = offer_image(stage, spec);
    count_image(&stage->backstage->coverage, &spec.image, image != NULL);
    return image;
}

/* A skip does not outrank a warning. */
void require_some_image(struct stage *stage)
{
    const struct coverage *coverage = &stage->backstage->coverage;
    if (coverage->images_left_out < coverage->images)
        return;
    skip_case("the devices advertise none of this case's images, with this tiling, for %s",
              handle_type_names[memory_handle(stage)]);
}

void require_one_layout(struct memory *image)
{
    if (image->payload->layout == LAYOUT_DIFFERED)
        skip_case("the two APIs lay the image out differently");
}
