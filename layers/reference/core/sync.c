#include "layers/reference/core/sync_private.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

static uint64_t magic(enum sync_kind kind)
{
    return UINT64_C(0x316e797366666f68) + kind;
}

static void raise_to(_Atomic uint64_t *counter, uint64_t value)
{
    uint64_t earlier = *counter;
    while (earlier < value && !atomic_compare_exchange_weak(counter, &earlier, value))
        continue;
}

static _Atomic uint64_t *slot(const struct sync *sync, uint64_t point)
{
    return &sync->state->executed[sync->kind == SYNC_TIMELINE ? 0 : point % SYNC_WINDOW];
}

static bool is_readable(int fd)
{
    struct pollfd entry = {.fd = fd, .events = POLLIN};
    return TEMP_FAILURE_RETRY(poll(&entry, 1, 0)) == 1;
}

/* Takes over `shared`; without it, the state is private. */
static struct sync *new_sync(enum sync_kind kind, struct shared_file *shared)
{
    struct sync *sync = malloc(sizeof(*sync));
    struct sync_state *state = shared ? shared->base : calloc(1, sizeof(*state));
    if (!sync || !state) {
        free(sync);
        if (shared)
            shared_file_close(shared);
        else
            free(state);
        return NULL;
    }
    *sync = (struct sync){.references = 1,
                          .kind = kind,
                          .state = state,
                          .shared = shared ? *shared : (struct shared_file){.fd = -1},
                          .source = -1,
                          .interrupt = -1,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .callback_returned = PTHREAD_COND_INITIALIZER};
    TAILQ_INIT(&sync->watches);
    return sync;
}

struct sync *sync_create(enum sync_kind kind, uint64_t initial, bool shareable)
{
    struct shared_file file;
    if (shareable &&
        !shared_file_create(&file, "handoff-sync", magic(kind), sizeof(struct sync_state)))
        return NULL;
    struct sync *sync = new_sync(kind, shareable ? &file : NULL);
    if (sync && initial)
        sync_signal(sync, kind == SYNC_TIMELINE ? initial : sync_claim_signal(sync));
    return sync;
}

struct sync *sync_ref(struct sync *sync)
{
    sync->references++;
    return sync;
}

void sync_unref(struct sync *sync)
{
    if (!sync || --sync->references > 0)
        return;
    if (sync->shared.fd >= 0)
        shared_file_close(&sync->shared);
    else
        free(sync->state);
    if (sync->source >= 0)
        close(sync->source);
    if (sync->interrupt >= 0)
        close(sync->interrupt);
    pthread_cond_destroy(&sync->callback_returned);
    pthread_mutex_destroy(&sync->lock);
    free(sync);
}

struct sync *sync_import(enum sync_kind kind, int fd)
{
    struct shared_file file;
    if (!shared_file_open(&file, fd, magic(kind), sizeof(struct sync_state)))
        return NULL;
    return new_sync(kind, &file);
}

/* Kernel sync files and the eventfds that stand in for them are anonymous inodes, which have no
 * file type. */
static bool could_be_sync_file(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && (status.st_mode & S_IFMT) == 0;
}

struct sync *sync_import_file(enum sync_kind kind, int fd)
{
    if (fd != -1 && !could_be_sync_file(fd))
        return NULL;
    if (fd == -1 || is_readable(fd))
        return sync_create(kind, 1, false);

    struct sync *sync = sync_create(kind, 0, false);
    if (!sync)
        return NULL;
    sync_claim_signal(sync);
    sync->source = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    sync->interrupt = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (sync->source < 0 || sync->interrupt < 0) {
        sync_unref(sync);
        return NULL;
    }
    return sync;
}

int sync_export(const struct sync *sync)
{
    return sync->shared.fd >= 0 ? shared_file_export(&sync->shared) : -1;
}

uint64_t sync_claim_signal(struct sync *sync)
{
    return ++sync->state->signals;
}

uint64_t sync_claim_wait(struct sync *sync)
{
    return ++sync->state->waits;
}

uint64_t sync_next_wait(const struct sync *sync)
{
    return sync->state->waits + 1;
}

void sync_signal(struct sync *sync, uint64_t point)
{
    /* A signal that nothing waited for merges into this one. It may never have executed, if its
     * process died. */
    if (sync->kind != SYNC_TIMELINE)
        raise_to(&sync->state->waits, point - 1);
    raise_to(slot(sync, point), point);
    sync_announce(sync);
}

void sync_reset(struct sync *sync)
{
    raise_to(&sync->state->waits, sync->state->signals);
}

bool sync_reached(struct sync *sync, uint64_t point)
{
    if (point == 1 && sync->source >= 0 && is_readable(sync->source))
        raise_to(slot(sync, point), point);
    return *slot(sync, point) >= point;
}

uint64_t sync_value(struct sync *sync)
{
    return sync->kind == SYNC_TIMELINE ? *slot(sync, 0) : sync_reached(sync, sync_next_wait(sync));
}
