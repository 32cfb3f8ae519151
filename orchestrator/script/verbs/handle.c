#include "orchestrator/script/verbs/draft.h"

static struct handle *name_handle(struct process *holder)
{
    struct handle *handle = case_alloc(sizeof *handle);
    *handle = (struct handle){holder, claim_name(holder->builder, "fd")};
    return handle;
}

static struct handle *derive_handle(enum verb verb, struct process *process, name_id source)
{
    struct handle *handle = name_handle(process);
    struct instruction instruction = on_name(verb, process, source);
    instruction.target = handle->name;
    emit(process->builder, instruction);
    return handle;
}

struct handle *export_object(struct process *process, name_id name)
{
    return derive_handle(DO_EXPORT, process, name);
}

void pass_handle(struct handle *handle, struct process *to)
{
    struct instruction send = on_name(DO_SEND, handle->holder, handle->name);
    send.other.process = to->party.process;
    if (!same_context(handle->holder, to))
        emit(to->builder, send);
    handle->holder = to;
}

void spend_handle(struct process *process, struct handle *handle, struct instruction import)
{
    pass_handle(handle, process);
    import.who = process->party;
    import.count = 1;
    import.names[0] = handle->name;
    emit(process->builder, import);
    return_name(process->builder, handle->name);
}

struct handle *copy_handle(const struct handle *handle)
{
    return derive_handle(DO_DUP, handle->holder, handle->name);
}

void duplicate_handle(struct handle *handle)
{
    struct handle *copy = copy_handle(handle);
    close_handle(handle);
    *handle = *copy;
}

void close_handle(struct handle *handle)
{
    examine_handle(handle, DO_CLOSE);
    return_name(handle->holder->builder, handle->name);
}

void move_to_number(struct handle *handle, unsigned number)
{
    struct instruction renumber = on_name(DO_RENUMBER, handle->holder, handle->name);
    renumber.number = number;
    emit(handle->holder->builder, renumber);
}

struct handle *signalled_sync_fd(struct process *process)
{
    struct handle *handle = name_handle(process);
    examine_handle(handle, DO_MINUS_ONE);
    return handle;
}

void attach_sync_file(struct handle *sync_fd, const struct handle *dma_buf)
{
    spend_handle(dma_buf->holder, sync_fd,
                 (struct instruction){DO_ATTACH_SYNC_FILE, .target = dma_buf->name});
}

struct handle *extract_sync_file(const struct handle *dma_buf)
{
    return derive_handle(DO_EXTRACT_SYNC_FILE, dma_buf->holder, dma_buf->name);
}

struct handle *export_as(struct process *process, name_id name, enum handle_type type)
{
    struct handle *handle = name_handle(process);
    struct instruction instruction = on_name(DO_EXPORT, process, name);
    instruction.target = handle->name;
    instruction.exports = chosen(type);
    emit(process->builder, instruction);
    return handle;
}

void examine_handle(const struct handle *handle, enum verb verb)
{
    emit_on(verb, handle->holder, handle->name);
}

void expect_distinct(const struct handle *one, const struct handle *other)
{
    emit(one->holder->builder, (struct instruction){DO_EXPECT_DISTINCT, .who = one->holder->party,
                                                    .count = 2, .names = {one->name, other->name}});
}

void expect_import_refused(struct process *process, struct handle *handle, enum flaw flaw)
{
    pass_handle(handle, process);
    struct instruction refusal = on_name(DO_EXPECT_REFUSAL, process, handle->name);
    refusal.flaw = flaw;
    emit(process->builder, refusal);
}

void import_bogus(struct process *process, enum object_kind kind, enum handle_type type)
{
    emit(process->builder, (struct instruction){DO_IMPORT_BOGUS, .who = process->party,
                                                .kind = chosen(kind), .memory.handle = type});
}
