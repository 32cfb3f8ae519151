/* Making, importing and owning memory. Reading and writing it is in content.c. */
#include "orchestrator/script/interpreter/parts.h"

const struct memory_spec *spec_of(const struct interpreter *it, const struct object *object)
{
    return &it->model->memories[object->payload].spec;
}

/* An API's routes are those that each of its sides has. */
bool find_routes(void *self, struct instruction *image)
{
    struct interpreter *it = self;
    struct memory_spec *spec = &image->memory;
    struct step query = {OP_QUERY_IMAGE, .memory = *spec};
    query.memory.size = packed_size(&spec->image);
    const struct party asked[] = {image->between[0], image->between[1], image->who};
    bool vulkan_imports = false;
    for (size_t i = 0; i < 2; i++)
        vulkan_imports |=
            api_of(it, asked[i]) == API_VULKAN && asked[i].process != image->who.process;
    query.also_imported = vulkan_imports;

    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        const struct end *end = it->processes[asked[i].process].end;
        bool asked_already = false;
        for (size_t j = 0; j < i; j++)
            asked_already |= it->processes[asked[j].process].end == end;
        if (asked_already)
            continue;
        uint32_t routes = answered_routes(ask(it, asked[i], query));
        spec->routes[end->api] = spec->routes[end->api] ? spec->routes[end->api] & routes : routes;
        if (!spec->routes[end->api])
            return false;
    }
    return !spec->mapped || answered_memory_types(ask(
                                it, image->who, (struct step){OP_QUERY_TYPES, .memory = *spec}));
}

uint32_t find_memory_types(void *self, const struct instruction *buffer)
{
    uint32_t types = answered_memory_types(
        ask(self, buffer->who, (struct step){OP_QUERY_TYPES, .memory = buffer->memory}));
    if (types == 0 && buffer->memory.mapped)
        skip_case("the Vulkan device advertises no host-visible memory type for the buffer");
    if (types == 0)
        fail_case("the Vulkan device offers no memory type for a buffer that it can export");
    return types;
}

uint64_t find_modifier(void *self, const struct instruction *image, uint32_t position)
{
    const struct image_spec *spec = &image->memory.image;
    struct step query = {OP_QUERY_MODIFIER, .position = position};
    query.memory.image = (struct image_spec){IMAGE_2D, spec->format, 1, 1, 1};
    return answered_modifier(ask(self, image->who, query));
}

static void create(struct interpreter *it, const struct instruction *in, enum op op)
{
    struct step step = step_for(op, in);
    step.memory = *spec_of(it, &it->expected->object);
    if (op == OP_CREATE_WITHIN)
        step.objects[step.count++] = in->target;
    take_step(it, in->who, step);
    write_poison(it, in->who, in->names[0], &step.memory);
}

/* OpenCL need find an image's pixels where Vulkan does only if it says so, or takes bytes.
 */
static enum layout_relation first_layout(const struct interpreter *it, const struct instruction *in)
{
    for (size_t side = 0; side < 2 && is_image(&in->memory) && !in->memory.image.format.planar;
         side++) {
        const struct end *end = it->processes[in->between[side].process].end;
        if (end->api == API_OPENCL &&
            !(in->memory.image.linear &&
              end_offers(end, OBJECT_IMAGE, in->memory.handle, "assume_linear")))
            return LAYOUT_UNTRIED;
    }
    return LAYOUT_SAME;
}

void perform_allocate(struct interpreter *it, const struct instruction *in)
{
    /* This skips where no memory type can be mapped. */
    if (in->memory.mapped && !is_image(&in->memory) && !in->memory.barred_types)
        find_memory_types(it, in);
    it->layouts[it->expected->object.payload] = first_layout(it, in);
    create(it, in, in->target ? OP_CREATE_WITHIN : OP_CREATE_MEMORY);
}

void perform_private(struct interpreter *it, const struct instruction *in)
{
    it->layouts[it->expected->object.payload] = LAYOUT_SAME;
    create(it, in, OP_CREATE_PRIVATE);
}

void perform_part(struct interpreter *it, const struct instruction *in)
{
    struct step step = {OP_CREATE_PART, .count = 2, .objects = {in->names[0], in->target},
                        .memory = *spec_of(it, &it->expected->object), .origin = in->offset};
    step.memory.size = in->memory.size;
    take_step(it, in->who, step);
}

void perform_memory_import(struct interpreter *it, const struct instruction *in)
{
    const struct object *object = &it->expected->object;
    const struct step step = {
        OP_IMPORT_MEMORY,
        .count = 1,
        .objects = {in->target},
        .handle = in->names[0],
        .duty = it->layouts[object->payload] == LAYOUT_UNTRIED ? MAY_REFUSE : MUST_ACCEPT,
        .memory = *spec_of(it, object),
    };
    if (object->kind != OBJECT_IMAGE) {
        take_step(it, in->who, step);
        return;
    }
    it->declined = !answered_truth(ask(it, in->who, step));
    if (it->declined)
        destroy_id(it, in->who, in->names[0]);
}

void perform_destroy(struct interpreter *it, const struct instruction *in)
{
    destroy_id(it, in->who, in->names[0]);
}

void perform_acquire(struct interpreter *it, const struct instruction *in)
{
    struct step step = step_for(OP_ACQUIRE, in);
    step.follows_own_release = it->expected->follows_own_release;
    take_step(it, in->who, step);
}

void perform_release(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who, step_for(OP_RELEASE, in));
}
