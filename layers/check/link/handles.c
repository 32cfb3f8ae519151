/* What exporting, importing and waiting on the host mean, whichever API does it. */
#include <stdatomic.h>

#include "layers/check/link/descriptors.h"
#include "layers/check/link/link.h"
#include "layers/check/link/polling.h"

/* The layers also use addresses as ids, and none has the top bit. */
static uint64_t new_id(void)
{
    static _Atomic uint64_t count;
    return ++count | UINT64_C(1) << 63;
}

uint64_t handoff_create(const struct description *description, uint64_t value)
{
    uint64_t id = new_id();
    handoff_attach((struct event){EVENT_CREATE, .object = id, .value = value}, description,
                   sizeof *description, -1);
    return id;
}

void handoff_destroy(uint64_t id)
{
    if (id)
        handoff_tell((struct event){EVENT_DESTROY, .object = id});
}

uint64_t handoff_import(const struct description *description, int fd, uint32_t site)
{
    if (description->handle_type == BY_SYNC_FD && fd == -1)
        return handoff_create(description, 1);
    descriptor_offered(fd, site);
    uint64_t id = new_id();
    handoff_attach((struct event){EVENT_IMPORT, .site = site, .object = id}, description,
                   sizeof *description, fd);
    return id;
}

void handoff_imported(uint64_t id, int fd, uint32_t site, bool accepted)
{
    handoff_tell((struct event){accepted ? EVENT_ACCEPTED : EVENT_DESTROY, .object = id});
    if (accepted)
        descriptor_surrendered(fd, id, site);
}

/* A sync file is a semaphore of its own, which is signaled once a wait on its source is over. */
static uint64_t make_sync_file(uint64_t source, uint32_t site)
{
    uint64_t file = handoff_create(&(struct description){SHARED_BINARY, .label = "sync file"}, 0);
    handoff_begin();
    handoff_add((struct event){EVENT_COMMAND, .site = site, .time = now()});
    handoff_add((struct event){EVENT_WAIT, WAIT_FOLLOWS_SIGNAL | WAIT_EXPORTS, .after = STAGE_FIRST,
                               .object = source});
    handoff_add((struct event){EVENT_SIGNAL, link_is_preloaded() ? 0 : SIGNAL_IS_AWAITED,
                               .before = STAGE_FIRST, .object = file});
    handoff_add((struct event){EVENT_SUBMIT});
    handoff_end();
    return file;
}

void handoff_export(uint64_t id, enum shared_by type, int fd, uint32_t site)
{
    uint64_t exported = type == BY_SYNC_FD ? make_sync_file(id, site) : id;
    handoff_attach((struct event){EVENT_EXPORT, type, site, .object = exported}, "", 0, fd);
    descriptor_exported(fd, id, site);
    polling_forget(fd);
    if (type != BY_SYNC_FD)
        return;
    if (fd == -1)
        handoff_observe((struct event){EVENT_WAIT, WAIT_LOOKS, .object = exported});
    handoff_destroy(exported);
}

void handoff_observe(struct event step)
{
    uint64_t wait = (uintptr_t)&step;
    handoff_begin();
    handoff_add((struct event){EVENT_COMMAND, COMMAND_HOST_WAIT, .resource = wait, .time = now()});
    handoff_add(step);
    handoff_add((struct event){EVENT_SUBMIT});
    handoff_add((struct event){EVENT_RETURN, .object = wait, .value = true, .time = now()});
    handoff_end();
}

/* A program may spin on a query, and be stuck as surely as in a wait. */
void handoff_poll_failed(const char *call, struct event step)
{
    static _Thread_local double last;
    double time = now();
    if (time < last + 0.05)
        return;
    last = time;
    uint32_t site = handoff_site(call);
    handoff_begin();
    handoff_add(
        (struct event){EVENT_COMMAND, COMMAND_HOST_WAIT | COMMAND_POLL, site, .time = time});
    handoff_add(step);
    handoff_add((struct event){EVENT_SUBMIT});
    handoff_end();
}

void link_observe_file(int fd, enum step_flag flags)
{
    const struct description description = {SHARED_BINARY, BY_SYNC_FD, .label = "sync file"};
    uint64_t id = new_id();
    handoff_attach((struct event){EVENT_IMPORT, flags, .object = id}, &description,
                   sizeof description, fd);
    handoff_observe((struct event){EVENT_WAIT, WAIT_LOOKS, .object = id});
    handoff_destroy(id);
}

void handoff_return(uint64_t wait, bool satisfied)
{
    handoff_tell((struct event){EVENT_RETURN, .object = wait, .value = satisfied, .time = now()});
}
