#include "shared/vulkan/hazards.h"

#include "shared/vulkan/barrier.h"
#include "shared/vulkan/recording.h"
#include "shared/vulkan/validation.h"

#define ANY_WRITE                                                                                  \
    (VK_ACCESS_2_MEMORY_WRITE_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT |                               \
     VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT |               \
     VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT)

static struct vulkan_use any_use(VkImageLayout layout)
{
    return (struct vulkan_use){VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                               VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT, layout};
}

/* Only writes need to be made available. */
static struct vulkan_use as_source(struct vulkan_use use)
{
    return (struct vulkan_use){use.stages, use.access & ANY_WRITE, use.layout};
}

static bool is_narrow(const struct vulkan_session *session)
{
    return session->habits.masks == MASKS_NARROW;
}

static VkImageLayout handover_layout(const struct vulkan_memory *memory)
{
    static const VkImageLayout layouts[HANDOVER_COUNT] = {
        [HANDOVER_GENERAL] = VK_IMAGE_LAYOUT_GENERAL,
        [HANDOVER_ATTACHMENT] = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
        [HANDOVER_SHADER_READ] = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
        [HANDOVER_TRANSFER_SOURCE] = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
        [HANDOVER_TRANSFER_TARGET] = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
    };
    if (memory->spec.handover == HANDOVER_ATTACHMENT && memory->spec.image.format.depth)
        return VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    return memory->image ? layouts[memory->spec.handover] : VK_IMAGE_LAYOUT_UNDEFINED;
}

/* The old layout of both halves of a transfer. */
static VkImageLayout departing_layout(const struct vulkan_memory *memory)
{
    return memory->spec.changes_layout ? VK_IMAGE_LAYOUT_GENERAL : handover_layout(memory);
}

/* Only the foreign family covers another driver. */
static uint32_t outside_family(const struct vulkan_memory *memory)
{
    return handle_crosses_drivers(memory->spec.handle) && memory->session->has_foreign_family
               ? VK_QUEUE_FAMILY_FOREIGN_EXT
               : VK_QUEUE_FAMILY_EXTERNAL;
}

/* No one family owns a concurrent resource (VUID 09052). */
static uint32_t inside_family(const struct vulkan_memory *memory)
{
    return vulkan_is_concurrent(memory) ? VK_QUEUE_FAMILY_IGNORED
                                        : memory->session->recording.queue->family.index;
}

/* What the next barrier follows. A semaphore or the host has ordered a use in another queue. */
static struct vulkan_use latest_use(const struct vulkan_memory *memory)
{
    if (!is_narrow(memory->session))
        return any_use(memory->latest.layout);
    if (memory->latest_queue != memory->session->recording.queue)
        return (struct vulkan_use){.layout = memory->latest.layout};
    return memory->latest;
}

static void note_use(struct vulkan_memory *memory, struct vulkan_use use)
{
    memory->latest = use;
    memory->latest_queue = memory->session->recording.queue;
}

static void order_everything(struct vulkan_barrier *barrier)
{
    struct vulkan_use after = any_use(VK_IMAGE_LAYOUT_UNDEFINED);
    after.stages |= VK_PIPELINE_STAGE_2_HOST_BIT;
    after.access |= VK_ACCESS_2_HOST_READ_BIT;
    vulkan_order_all_memory(barrier, as_source(any_use(after.layout)), after);
}

void vulkan_full_barrier(const struct vulkan_session *session, VkCommandBuffer commands)
{
    struct vulkan_barrier barrier = {0};
    order_everything(&barrier);
    vulkan_record_barrier(session, commands, &barrier);
}

/* The release may be in this very queue, and only all commands include it. */
static void add_acquire(struct vulkan_barrier *barrier, struct vulkan_memory *memory,
                        struct vulkan_use first)
{
    VkAccessFlags2 released = memory->follows_own_release ? 0 : vulkan_access_ordered_elsewhere();
    first.layout = handover_layout(memory);
    vulkan_order_resource(barrier, memory,
                          (struct vulkan_use){VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, released,
                                              departing_layout(memory)},
                          first,
                          (struct vulkan_transfer){outside_family(memory), inside_family(memory)});
    note_use(memory, (struct vulkan_use){first.stages, 0, first.layout});
    memory->acquire_is_due = false;
}

/* Returns whether there was an acquire to record. */
static bool settle_acquire(VkCommandBuffer commands, struct vulkan_memory *memory,
                           struct vulkan_use first)
{
    struct vulkan_barrier barrier = {0};
    if (!memory->acquire_is_due)
        return false;
    add_acquire(&barrier, memory, first);
    vulkan_record_barrier(memory->session, commands, &barrier);
    return true;
}

static void prepare_use(struct vulkan_barrier *barrier, VkCommandBuffer commands,
                        struct vulkan_memory *memory, struct vulkan_use use)
{
    bool just_acquired = settle_acquire(commands, memory, use);
    struct vulkan_use before = as_source(latest_use(memory));
    bool narrow = is_narrow(memory->session);
    if (before.layout != use.layout)
        vulkan_order_resource(barrier, memory, before, narrow ? use : any_use(use.layout),
                              NO_TRANSFER);
    else if (narrow && memory->has_part)
        vulkan_order_all_memory(barrier, before, use);
    else if (narrow && before.stages && !just_acquired)
        vulkan_order_resource(barrier, memory, before, use, NO_TRANSFER);
    note_use(memory, use);
}

static struct vulkan_memory *whole_of(struct vulkan_memory *memory)
{
    return memory->whole ? memory->whole : memory;
}

static void prepare_touch(struct vulkan_barrier *barrier, VkCommandBuffer commands,
                          struct vulkan_touch touch)
{
    static const struct vulkan_use depth_attachment = {
        VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
        VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
            VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT,
        VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    if (touch.memory->spec.image.format.depth &&
        touch.use.layout == VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL)
        touch.use = depth_attachment;
    if (touch.memory->image && touch.memory->session->habits.layouts == LAYOUTS_GENERAL)
        touch.use.layout = VK_IMAGE_LAYOUT_GENERAL;
    prepare_use(barrier, commands, whole_of(touch.memory), touch.use);
}

VkCommandBuffer vulkan_begin_command(struct vulkan_touch touch, struct vulkan_touch other)
{
    struct vulkan_session *session = touch.memory->session;
    VkCommandBuffer commands = vulkan_record(session);
    struct vulkan_barrier barrier = {0};
    if (!is_narrow(session))
        order_everything(&barrier);
    prepare_touch(&barrier, commands, touch);
    if (other.memory)
        prepare_touch(&barrier, commands, other);
    vulkan_record_barrier(session, commands, &barrier);
    return commands;
}

/* No later barrier can follow from the host's stage, so the latest use stays the device's. */
void vulkan_order_before_host(struct vulkan_memory *memory)
{
    memory = whole_of(memory);
    VkCommandBuffer commands = vulkan_record(memory->session);
    if (memory->acquire_is_due ||
        (memory->image && memory->latest.layout != VK_IMAGE_LAYOUT_GENERAL)) {
        struct vulkan_barrier transition = {0};
        prepare_use(&transition, commands, memory,
                    any_use(memory->image ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_UNDEFINED));
        vulkan_record_barrier(memory->session, commands, &transition);
    }
    struct vulkan_barrier barrier = {0};
    vulkan_order_all_memory(
        &barrier, as_source(latest_use(memory)),
        (struct vulkan_use){VK_PIPELINE_STAGE_2_HOST_BIT,
                            VK_ACCESS_2_HOST_READ_BIT | VK_ACCESS_2_HOST_WRITE_BIT});
    vulkan_record_barrier(memory->session, commands, &barrier);
}

/* Narrow masks are those of the first use, so that acquire is recorded only then. */
void vulkan_acquire_objects(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    struct vulkan_barrier barrier = {0};
    /* A narrow release names no later stage, so no chain of dependencies leads on from it. */
    if (is_narrow(session) && step->follows_own_release)
        vulkan_full_barrier(session, vulkan_record(session));
    for (uint32_t i = 0; i < step->count; i++) {
        struct vulkan_memory *memory = vulkan_memory_of(step, i, ANY_MEMORY);
        memory->acquire_is_due = true;
        memory->follows_own_release = step->follows_own_release;
        if (!is_narrow(session))
            add_acquire(&barrier, memory, any_use(VK_IMAGE_LAYOUT_UNDEFINED));
    }
    if (!is_narrow(session))
        vulkan_record_barrier(session, vulkan_record(session), &barrier);
}

/*
 * The acquire repeats the release's layouts, in a process that does not know the latest use. So the
 * transition from that is a barrier of its own, which the release follows by the same stages.
 */
void vulkan_release_objects(const struct step *step)
{
    struct vulkan_session *session = vulkan_session(step);
    VkCommandBuffer commands = vulkan_record(session);
    struct vulkan_barrier transitions = {0}, releases = {0};
    for (uint32_t i = 0; i < step->count; i++) {
        struct vulkan_memory *memory = vulkan_memory_of(step, i, ANY_MEMORY);
        settle_acquire(commands, memory, any_use(VK_IMAGE_LAYOUT_UNDEFINED));
        struct vulkan_use last = as_source(latest_use(memory));
        if (!last.stages || memory->has_part)
            last = as_source(any_use(last.layout));
        struct vulkan_use ready = {last.stages, 0, departing_layout(memory)};
        if (last.layout != ready.layout)
            vulkan_order_resource(&transitions, memory, last, ready, NO_TRANSFER);
        else
            ready = last;
        const struct vulkan_use outside = {
            is_narrow(session) ? VK_PIPELINE_STAGE_2_NONE : VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, 0,
            handover_layout(memory)};
        vulkan_order_resource(
            &releases, memory, ready, outside,
            (struct vulkan_transfer){inside_family(memory), outside_family(memory)});
        note_use(memory, outside);
    }
    vulkan_record_barrier(session, commands, &transitions);
    vulkan_record_barrier(session, commands, &releases);
}
