/* Descriptors: where each is, and what may still be done with it. */
#include "orchestrator/script/model/parts.h"

static struct object *handle_of(struct model *m, const struct instruction *in)
{
    struct object *handle = object_of(m, in->who.process, in->names[0], BIT(SORT_HANDLE));
    m->expected.object = *handle;
    return handle;
}

struct object *typed_handle(struct model *m, const struct instruction *in, name_id name,
                            enum handle_type type)
{
    struct object *handle = object_of(m, in->who.process, name, BIT(SORT_HANDLE));
    if (handle->handle != type)
        refuse(m, WRONG_HANDLE, "%s takes a %s, and %s is none", verb_word(in->verb),
               handle_type_names[type], what(m, name));
    return handle;
}

static void require_type(struct model *m, const struct instruction *in, enum handle_type type)
{
    m->expected.object = *typed_handle(m, in, in->names[0], type);
}

/* For all but an import, after which the number is still the driver's to close. */
static void give_up(struct model *m, const struct instruction *in, const char *fate)
{
    struct model_process *process = &m->processes[in->who.process];
    if (process->watch == NUMBER_NOTED && process->watched == in->names[0])
        refuse(m, FORMAT_RULE, "the number of %s is noted, so it is next imported",
               what(m, in->names[0]));
    drop_object(m, &process->objects[in->names[0]], fate);
}

void model_export(struct model *m, const struct instruction *in)
{
    const struct object *source =
        object_of(m, in->who.process, in->names[0], BIT(SORT_MEMORY) | BIT(SORT_SYNC));
    if (!source->exportable)
        refuse(m, WRONG_HANDLE, "%s did not make %s for export", who(m, in->who.process),
               what(m, in->names[0]));
    struct object handle = {SORT_HANDLE,
                            source->kind,
                            exported_type(m, in, source),
                            source->payload,
                            .origin = in->who.process,
                            .fresh = true};
    if (source->sort == SORT_SYNC)
        export_sync_handle(m, in, &handle);
    m->expected.object = *new_object(m, in->who.process, in->target, handle);
}

void model_send(struct model *m, const struct instruction *in)
{
    struct object moved = *handle_of(m, in);
    if (in->other.process == in->who.process)
        refuse(m, FORMAT_RULE, "%s has %s already", who(m, in->who.process), what(m, in->names[0]));
    moved.fresh = false;
    new_object(m, in->other.process, in->names[0], moved);
    give_up(m, in, "sent away");
}

struct object *begin_import(struct model *m, const struct instruction *in)
{
    struct object *handle = object_of(m, in->who.process, in->names[0], BIT(SORT_HANDLE));
    if (in->target == in->names[0])
        refuse(m, FORMAT_RULE, "an import needs a name other than its descriptor's");
    return handle;
}

void finish_import(struct model *m, const struct instruction *in, struct object *handle)
{
    struct model_process *process = &m->processes[in->who.process];
    if (handle->origin)
        need_sharing(m, handle->origin, in->who.process, handle->handle);
    if (process->watch == NUMBER_NOTED && process->watched == in->names[0]) {
        process->watch = NUMBER_IMPORTED;
        process->watched = in->target;
    }
    drop_object(m, handle, "imported");
}

void model_import(struct model *m, const struct instruction *in)
{
    struct object *handle = begin_import(m, in);
    if (is_memory(handle->kind))
        import_memory_handle(m, in, handle);
    else
        import_sync_handle(m, in, handle);
    finish_import(m, in, handle);
}

void model_decline_import(struct model *model, const struct instruction *import)
{
    drop_object(model, &model->processes[import->who.process].objects[import->target], NULL);
}

void model_dup(struct model *m, const struct instruction *in)
{
    struct object copy = *handle_of(m, in);
    copy.fresh = false;
    new_object(m, in->who.process, in->target, copy);
}

void model_close(struct model *m, const struct instruction *in)
{
    handle_of(m, in);
    give_up(m, in, "closed");
}

void model_minus_one(struct model *m, const struct instruction *in)
{
    uint16_t index = new_sync_payload(m);
    m->syncs[index].signalled = m->syncs[index].copied = true;
    new_object(m, in->who.process, in->names[0],
               (struct object){SORT_HANDLE, OBJECT_SEMAPHORE, HANDLE_SYNC_FD, index});
}

void model_poll(struct model *m, const struct instruction *in)
{
    require_type(m, in, HANDLE_SYNC_FD);
    struct sync_payload *payload = &m->syncs[m->expected.object.payload];
    m->expected.satisfied = payload->seen_ready;
    m->expected.finished = covers(&m->host, &payload->signals[0].done);
    note_waiting(m, in->who.process, &payload->signals[0].done);
    await_clock(m, in->who.process, &payload->signals[0].done);
    payload->seen_ready = true;
}

void model_renumber(struct model *m, const struct instruction *in)
{
    struct model_process *process = process_of(m, in->who);
    struct object *handle = handle_of(m, in);
    if (handle_is_copy(handle->handle))
        refuse(m, FORMAT_RULE, "a sync_fd may be -1, which cannot be moved");
    if (process->watch == NUMBER_NOTED && process->watched == in->names[0])
        refuse(m, FORMAT_RULE, "the number of %s is noted already", what(m, in->names[0]));
    if (in->number == 0 && m->processes[process->host].lost_stdin)
        refuse(m, FORMAT_RULE, "a process can give number 0 away only once");
    m->processes[process->host].lost_stdin |= in->number == 0;
    handle->fresh = false;
}

static void require_fresh(struct model *m, const struct instruction *in, size_t index)
{
    if (!object_of(m, in->who.process, in->names[index], BIT(SORT_HANDLE))->fresh)
        refuse(m, FORMAT_RULE, "%s is about a descriptor as it was exported, and %s is a copy",
               verb_word(in->verb), what(m, in->names[index]));
}

void model_expect_distinct(struct model *m, const struct instruction *in)
{
    require_distinct_names(m, in);
    if (in->count < 2)
        refuse(m, FORMAT_RULE, "expect-distinct compares at least two descriptors");
    for (size_t i = 0; i < in->count; i++)
        require_fresh(m, in, i);
}

void model_expect_cloexec(struct model *m, const struct instruction *in)
{
    require_fresh(m, in, 0);
}

void model_expect_size(struct model *m, const struct instruction *in)
{
    require_type(m, in, HANDLE_DMA_BUF);
}

void model_expect_refusal(struct model *m, const struct instruction *in)
{
    require_api(m, in, API_OPENCL);
    const struct object *handle = handle_of(m, in);
    enum object_kind fitting = in->flaw == FLAW_TYPE ? OBJECT_SEMAPHORE : OBJECT_BUFFER;
    if (handle->kind != fitting || handle_is_copy(handle->handle))
        refuse(m, FORMAT_RULE, "this flaw takes the descriptor of a %s, and no sync_fd",
               object_kind_names[fitting]);
    need_offer(m, in->who.process, in->flaw == FLAW_WIDTH ? OBJECT_IMAGE : fitting, handle->handle,
               ABILITY_IMPORT);
    need_sharing(m, handle->origin, in->who.process, handle->handle);
}

/* It is invalid usage (U-07), so it only advises, and the process is not used again. */
void model_import_bogus(struct model *m, const struct instruction *in)
{
    require_api(m, in, API_VULKAN);
    if (in->kind.value == OBJECT_IMAGE || !handle_carries(in->memory.handle, in->kind.value))
        refuse(m, FORMAT_RULE,
               "import-bogus takes a kind that the handle type carries, but no image");
    need_offer(m, in->who.process, in->kind.value, in->memory.handle, ABILITY_IMPORT);
    end_process(m, in->who);
}

void model_note_number(struct model *m, const struct instruction *in)
{
    struct model_process *process = process_of(m, in->who);
    handle_of(m, in);
    if (process->watch != NUMBER_UNWATCHED)
        refuse(m, FORMAT_RULE, "a process notes one number");
    process->watch = NUMBER_NOTED;
    process->watched = in->names[0];
}

void model_take_number(struct model *m, const struct instruction *in)
{
    struct model_process *process = process_of(m, in->who);
    if (process->watch != NUMBER_IMPORTED && process->watch != NUMBER_FREED)
        refuse(m, FORMAT_RULE,
               "take-number follows a note-number and the import of its descriptor");
    m->expected.last_chance = process->watch == NUMBER_FREED;
    if (m->expected.last_chance)
        process->watch = NUMBER_TAKEN;
}

void model_expect_unharmed(struct model *m, const struct instruction *in)
{
    if (process_of(m, in->who)->watch != NUMBER_TAKEN)
        refuse(m, FORMAT_RULE,
               "expect-unharmed follows a take-number made after the import is gone");
}
