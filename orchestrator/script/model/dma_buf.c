/* What only a dma_buf has, and the DRM format modifiers that describe its images. */
#include "orchestrator/script/model/parts.h"

static void check_modifier(struct model *m, const struct memory_spec *spec)
{
    const struct image_spec *image = &spec->image;
    const struct modifier_spec *modifier = &image->modifier;
    bool stated = modifier->form == MODIFIER_BY_LAYOUT;
    if (modifier->form == NO_MODIFIER && modifier->value)
        refuse(m, FORMAT_RULE, "modifier= goes with modifier-by=");
    if (modifier->form != NO_MODIFIER && (image->shape != IMAGE_2D || image->margin))
        refuse(m, FORMAT_RULE, "only a 2D image with no margin can have a modifier");
    if (image->linear && modifier->value != MODIFIER_LINEAR)
        refuse(m, FORMAT_RULE, "tiling=linear is the modifier 0, and any other has tiling=optimal");
    if (stated && modifier->value == ANY_MODIFIER)
        refuse(m, FORMAT_RULE,
               "modifier-by=layout takes tiling=linear, modifier=, or an each-modifier block");
    if (!stated && (modifier->offset || modifier->row_pitch))
        refuse(m, FORMAT_RULE, "plane-offset and row-pitch go with modifier-by=layout");
    if (modifier->row_pitch &&
        (!image->linear || modifier->row_pitch < image->width * pixel_size(image->format) ||
         (uint64_t)modifier->row_pitch * image->height > GiB(1)))
        refuse(m, FORMAT_RULE,
               "a row-pitch is of a linear image, covers a row, and gives at most 1G");
}

void check_dma_buf(struct model *m, const struct instruction *in)
{
    const struct memory_spec *spec = &in->memory;
    check_modifier(m, spec);
    if (spec->udmabuf + spec->two_types > (spec->handle == HANDLE_DMA_BUF))
        refuse(m, WRONG_HANDLE,
               "udmabuf and two-types take handle=dma_buf, and exclude each other");
    if (!spec->udmabuf)
        return;
    if (spec->early_export)
        refuse(m, FORMAT_RULE, "no driver exports a udmabuf, so it has no early-export");
    if (is_image(spec) && !spec->image.modifier.row_pitch)
        refuse(m, FORMAT_RULE, "an image in a udmabuf states its layout, with a row-pitch");
    /* The kernel's default limit. */
    if (spec->size > MiB(64) ||
        spec->image.modifier.offset +
                (uint64_t)spec->image.modifier.row_pitch * spec->image.height >
            MiB(64))
        refuse(m, FORMAT_RULE, "a udmabuf may have at most 64 MiB");
    need_offer(m, in->who.process, memory_kind(spec), HANDLE_DMA_BUF, ABILITY_IMPORT);
}

enum handle_type exported_type(struct model *m, const struct instruction *in,
                               const struct object *source)
{
    if (!in->exports.made || in->exports.value == source->handle)
        return source->handle;
    if (source->sort != SORT_MEMORY || !m->memories[source->payload].spec.two_types ||
        in->exports.value != HANDLE_OPAQUE_FD)
        refuse(m, WRONG_HANDLE, "%s was not made for export as %s", what(m, in->names[0]),
               handle_type_names[in->exports.value]);
    return HANDLE_OPAQUE_FD;
}

/* A Vulkan importer declares both types too, and OpenCL's promise of a layout is for one. */
void need_both_types(struct model *m, process_id importer, const struct object *handle)
{
    const struct memory_payload *payload = &m->memories[handle->payload];
    if (m->processes[importer].api == API_VULKAN) {
        need_sharing(m, payload->exporter, importer, HANDLE_OPAQUE_FD);
    } else if (payload->spec.image.linear) {
        need_offer(m, importer, OBJECT_IMAGE, HANDLE_DMA_BUF, ABILITY_ASSUME_LINEAR);
        need_offer(m, importer, OBJECT_IMAGE, HANDLE_OPAQUE_FD, ABILITY_ASSUME_LINEAR);
    }
}

void model_attach_sync_file(struct model *m, const struct instruction *in)
{
    const struct object *sync_file = typed_handle(m, in, in->names[0], HANDLE_SYNC_FD);
    const struct object *dma_buf = typed_handle(m, in, in->target, HANDLE_DMA_BUF);
    merge(&m->memories[dma_buf->payload].attached, &m->syncs[sync_file->payload].signals[0].done);
    model_close(m, in);
}

void model_extract_sync_file(struct model *m, const struct instruction *in)
{
    const struct object *dma_buf = typed_handle(m, in, in->names[0], HANDLE_DMA_BUF);
    uint16_t index = new_sync_payload(m);
    m->syncs[index].signalled = m->syncs[index].copied = true;
    m->syncs[index].signals[0].done = m->memories[dma_buf->payload].attached;
    new_object(m, in->who.process, in->target,
               (struct object){SORT_HANDLE, OBJECT_SEMAPHORE, HANDLE_SYNC_FD, index});
}
