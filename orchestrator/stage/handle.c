#include "orchestrator/stage/handle.h"

#include <inttypes.h>

#include "orchestrator/ends/exchange.h"
#include "orchestrator/stage/backstage.h"

struct handle *new_handle(struct actor *actor, enum handle_type type, struct step step)
{
    struct handle *handle = case_alloc(sizeof *handle);
    *handle = (struct handle){actor, claim_id(actor->stage), type};
    step.handle = handle->id;
    take_step(actor, step);
    return handle;
}

void pass_handle(struct handle *handle, struct actor *to)
{
    struct backstage *backstage = to->stage->backstage;
    if (same_context(handle->holder, to))
        return;
    require_sharing(handle->holder, to, handle->type);
    int mailbox = enlist(to)->mailbox;
    if (backstage->mailbox != -1 && backstage->mailbox != mailbox)
        join(handle->holder);
    take_step(handle->holder, (struct step){OP_SEND, .handle = handle->id});
    backstage->mailbox = mailbox;
    take_step(to, (struct step){OP_RECEIVE, .handle = handle->id});
    handle->holder = to;
}

void spend_handle(struct actor *actor, struct handle *handle, struct step step)
{
    pass_handle(handle, actor);
    step.handle = handle->id;
    take_step(actor, step);
    return_id(actor->stage, handle->id);
}

void offer_handle(struct actor *actor, struct handle *handle, struct step step)
{
    pass_handle(handle, actor);
    const struct step inspect = {OP_HANDLE_FILE, .handle = handle->id};
    uint64_t file = answered_file(ask(actor, inspect));
    step.handle = handle->id;
    take_step(actor, step);
    if (answered_file(ask(actor, inspect)) != file)
        fail_case("the %s's driver refused an import, and closed the application's descriptor",
                  actor->seat->role);
}

struct handle *copy_handle(const struct handle *handle)
{
    return new_handle(handle->holder, handle->type,
                      (struct step){OP_DUPLICATE, .count = 1, .objects = {handle->id}});
}

void duplicate_handle(struct handle *handle)
{
    struct handle *copy = copy_handle(handle);
    close_handle(handle);
    *handle = *copy;
}

void close_handle(struct handle *handle)
{
    step_on(handle->holder, OP_DESTROY, handle->id);
    return_id(handle->holder->stage, handle->id);
}

struct handle *signalled_sync_fd(struct actor *actor)
{
    return new_handle(actor, HANDLE_SYNC_FD,
                      (struct step){OP_MAKE_HANDLE, .made.type = HANDLE_SYNC_FD});
}

struct handle *bogus_handle(struct actor *actor, enum handle_type type)
{
    return new_handle(actor, type, (struct step){OP_MAKE_HANDLE, .made = {type, .bogus = true}});
}

bool becomes_ready(struct handle *handle, double seconds)
{
    return answered_truth(ask(handle->holder, (struct step){OP_POLL_HANDLE, .handle = handle->id,
                                                            .timeout = (uint64_t)(seconds * 1e9)}));
}

int handle_flags(struct handle *handle)
{
    return answered_fd_flags(
        ask(handle->holder, (struct step){OP_HANDLE_FLAGS, .handle = handle->id}));
}

static void count_descriptors(struct backstage *backstage, int64_t counts[CAST_LIMIT])
{
    for (size_t i = 0; i < backstage->cast_size; i++) {
        struct actor *actor = backstage->cast[i];
        if (actor->seat->worker && !actor->seat->gone) {
            finish(actor);
            counts[i] = answered_count(ask(actor, (struct step){OP_COUNT_FDS}));
            /* At the limit a leak stops growing, and would pass. */
            if ((rlim_t)counts[i] + IPC_MAX_FDS >= process_limits()->descriptors)
                fail_case("the %s has run out of descriptors", actor->seat->role);
        }
    }
}

/* A driver may close late or keep a pool, so only growth in every stretch counts as a leak. */
void expect_no_descriptor_leak(struct stage *stage, unsigned cycles,
                               void (*cycle)(struct stage *, void *), void *argument)
{
    enum {
        STRETCHES = 4
    };
    struct backstage *backstage = stage->backstage;
    unsigned length = cycles / STRETCHES;
    int64_t counts[STRETCHES][CAST_LIMIT] = {{0}};
    for (size_t stretch = 0; stretch < STRETCHES; stretch++) {
        for (unsigned i = 0; i < length; i++)
            cycle(stage, argument);
        count_descriptors(backstage, counts[stretch]);
    }

    for (size_t i = 0; i < backstage->cast_size; i++) {
        size_t rises = 0;
        for (size_t stretch = 1; stretch < STRETCHES; stretch++)
            rises += counts[stretch][i] > counts[stretch - 1][i];
        const struct seat *seat = backstage->cast[i]->seat;
        if (rises == STRETCHES - 1)
            fail_case("%s leaks descriptors: %" PRId64 " more are open after %u more cycles",
                      worker_title(seat->worker, seat->context),
                      counts[STRETCHES - 1][i] - counts[0][i], length * (STRETCHES - 1));
    }
}
