#include "consumers/vulkan/steps.h"

#include "shared/vulkan/hazards.h"
#include "shared/vulkan/image.h"
#include "shared/vulkan/import.h"
#include "shared/vulkan/validation.h"

static void import_bogus(struct vulkan_memory *memory, const struct held_handle *handle,
                         uint32_t types)
{
    memory->layout.memory_type = vulkan_pick_type(memory->session, types, 0);
    VkResult result = vulkan_import_fd(memory, handle->note.type, handle->fd);
    if (result != VK_ERROR_INVALID_EXTERNAL_HANDLE)
        fail_case("vkAllocateMemory returned %s for a descriptor of /dev/null, expected "
                  "VK_ERROR_INVALID_EXTERNAL_HANDLE",
                  vulkan_result_name(result));
}

/* False if this driver, which need not be the exporter's, lacks the image in that layout. */
static bool adopt_planes(struct vulkan_memory *memory, const struct handle_note *note)
{
    struct modifier_spec *modifier = &memory->spec.image.modifier;
    struct modifier_layout given = note->layout.modifier;
    if (!handle_crosses_drivers(note->type) ||
        (modifier->form == NO_MODIFIER && !given.plane_count))
        return true;
    if (!given.plane_count)
        given = (struct modifier_layout){MODIFIER_LINEAR,
                                         1 + memory->spec.image.format.planar,
                                         {{note->layout.first_pixel, note->layout.pitches.row},
                                          {note->layout.first_chroma, note->layout.chroma_pitch}}};
    modifier->form = MODIFIER_BY_LAYOUT;
    modifier->value = given.value;
    memory->layout.modifier = given;
    return vulkan_image_sharing(memory->session->physical, &memory->spec).externalMemoryFeatures &
               VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT &&
           vulkan_takes_layout(*memory);
}

struct answer vulkan_import_memory(const struct step *step)
{
    const struct held_handle *handle = handle_of(step);
    struct vulkan_memory *memory = vulkan_new_memory(step);
    if (step->duty != MUST_REFUSE && !adopt_planes(memory, &handle->note)) {
        object_destroy(step, step->objects[0]);
        return (struct answer){ANSWER_TRUTH, .truth = false};
    }
    uint32_t types = vulkan_create_resource(memory, true);
    if (step->duty == MUST_REFUSE) {
        import_bogus(memory, handle, types);
        return (struct answer){ANSWER_TRUTH, .truth = false};
    }
    /* An opaque_fd import repeats the exporter's choices (VK-XMEM-12, VK-XMEM-13). */
    const struct memory_layout own = memory->layout;
    memory->layout = handle->note.layout;
    if (handle->note.type == HANDLE_DMA_BUF) {
        memory->layout.dedicated |= own.dedicated;
        vulkan_import_dma_buf(memory, handle->fd, types, own.allocation_size);
    } else {
        vulkan_check(vulkan_import_fd(memory, handle->note.type, handle->fd), "vkAllocateMemory");
    }
    handle_surrender(step);
    vulkan_bind(memory);
    vulkan_mark_for_validation(memory->session->device, VK_OBJECT_TYPE_IMAGE,
                               (uint64_t)memory->image, MARK_IMPORTED);
    return (struct answer){ANSWER_TRUTH, .truth = true};
}

void vulkan_acquire(const struct step *step)
{
    vulkan_acquire_objects(step);
}
