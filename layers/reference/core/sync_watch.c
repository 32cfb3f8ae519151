#include "layers/reference/core/sync_private.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    NS_PER_SECOND = 1000000000
};

/* Either a callback to run or an exported eventfd to make readable. */
struct watch {
    TAILQ_ENTRY(watch) link;
    uint64_t point;
    void (*reached)(void *);
    void *data;
    int file;
};

/* Runs under the lock, in the signaling thread too, so that a file is readable by the time anybody
 * in this process learns that its signal has executed. */
static void signal_files(struct sync *sync)
{
    for (struct watch *watch = TAILQ_FIRST(&sync->watches), *next; watch; watch = next) {
        next = TAILQ_NEXT(watch, link);
        if (!watch->reached && sync_reached(sync, watch->point)) {
            eventfd_write(watch->file, 1);
            close(watch->file);
            TAILQ_REMOVE(&sync->watches, watch, link);
            free(watch);
        }
    }
}

static void wake_waiters(struct sync *sync)
{
    sync->state->changes++;
    syscall(SYS_futex, &sync->state->changes, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
    if (sync->interrupt >= 0)
        eventfd_write(sync->interrupt, 1);
}

void sync_announce(struct sync *sync)
{
    pthread_mutex_lock(&sync->lock);
    signal_files(sync);
    pthread_mutex_unlock(&sync->lock);
    wake_waiters(sync);
}

static void sleep_until_change(struct sync *sync, uint32_t seen, bool source_pending)
{
    if (source_pending) {
        struct pollfd fds[] = {{sync->source, POLLIN}, {sync->interrupt, POLLIN}};
        eventfd_t count;
        poll(fds, 2, -1);
        eventfd_read(sync->interrupt, &count);
    } else {
        /* The timeout only covers a sharer killed between its signal and its wake-up call. */
        struct timespec timeout = {.tv_sec = 1};
        syscall(SYS_futex, &sync->state->changes, FUTEX_WAIT, seen, &timeout, NULL, 0);
    }
}

static bool run_one_callback(struct sync *sync)
{
    struct watch *watch;
    TAILQ_FOREACH (watch, &sync->watches, link) {
        if (watch->reached && sync_reached(sync, watch->point))
            break;
    }
    if (!watch)
        return false;

    TAILQ_REMOVE(&sync->watches, watch, link);
    sync->running = watch;
    pthread_mutex_unlock(&sync->lock);
    watch->reached(watch->data);
    pthread_mutex_lock(&sync->lock);
    sync->running = NULL;
    pthread_cond_broadcast(&sync->callback_returned);
    free(watch);
    return true;
}

static void *serve_watches(void *argument)
{
    struct sync *sync = argument;
    pthread_mutex_lock(&sync->lock);
    while (!TAILQ_EMPTY(&sync->watches)) {
        uint32_t seen = sync->state->changes;
        bool source_pending = sync->source >= 0 && !sync_reached(sync, 1);
        signal_files(sync);
        if (run_one_callback(sync) || TAILQ_EMPTY(&sync->watches))
            continue;
        pthread_mutex_unlock(&sync->lock);
        sleep_until_change(sync, seen, source_pending);
        pthread_mutex_lock(&sync->lock);
    }
    sync->has_waiter = false;
    pthread_mutex_unlock(&sync->lock);
    sync_unref(sync);
    return NULL;
}

static bool start_waiter(struct sync *sync)
{
    /* The application's signals are not for this thread. */
    sigset_t all, original;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &original);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, serve_watches, sync) == 0;
    pthread_sigmask(SIG_SETMASK, &original, NULL);
    if (started) {
        pthread_detach(thread);
        sync_ref(sync); /* in time: the thread starts by taking the lock that our caller holds */
    }
    return started;
}

static bool add_watch(struct sync *sync, struct watch request)
{
    struct watch *watch = malloc(sizeof(*watch));
    if (!watch)
        return false;
    *watch = request;

    pthread_mutex_lock(&sync->lock);
    bool added = sync->has_waiter = sync->has_waiter || start_waiter(sync);
    if (added)
        TAILQ_INSERT_TAIL(&sync->watches, watch, link);
    else
        free(watch);
    pthread_mutex_unlock(&sync->lock);

    /* The signal may have come and gone while a sleeping waiter did not have this watch. */
    if (sync_reached(sync, request.point))
        sync_announce(sync);
    return added;
}

bool sync_watch(struct sync *sync, uint64_t point, void (*reached)(void *), void *data)
{
    if (sync_reached(sync, point)) {
        reached(data);
        return true;
    }
    /* The callback may drop the caller's reference before add_watch() is done. */
    sync_ref(sync);
    bool added = add_watch(sync, (struct watch){.point = point, .reached = reached, .data = data});
    sync_unref(sync);
    return added;
}

bool sync_unwatch(struct sync *sync, const void *data)
{
    bool cancelled = false;
    pthread_mutex_lock(&sync->lock);
    for (struct watch *watch = TAILQ_FIRST(&sync->watches), *next; watch; watch = next) {
        next = TAILQ_NEXT(watch, link);
        if (watch->reached && watch->data == data) {
            TAILQ_REMOVE(&sync->watches, watch, link);
            free(watch);
            cancelled = true;
        }
    }
    while (sync->running && sync->running->data == data)
        pthread_cond_wait(&sync->callback_returned, &sync->lock);
    pthread_mutex_unlock(&sync->lock);
    if (cancelled)
        wake_waiters(sync);
    return cancelled;
}

bool sync_export_file(struct sync *sync, int *fd)
{
    *fd = -1;
    uint64_t point = sync_next_wait(sync);
    if (point > sync->state->signals)
        return true;

    /* An imported file is passed on, so that the copy does not depend on this process. */
    bool imported = point == 1 && sync->source >= 0;
    bool reached = sync_reached(sync, point);
    int file = imported ? fcntl(sync->source, F_DUPFD_CLOEXEC, 0) : eventfd(reached, EFD_CLOEXEC);
    if (file < 0)
        return false;
    if (!imported && !reached) {
        int ours = fcntl(file, F_DUPFD_CLOEXEC, 0);
        if (ours < 0 || !add_watch(sync, (struct watch){.point = point, .file = ours})) {
            close(ours);
            close(file);
            return false;
        }
    }
    sync_claim_wait(sync);
    *fd = file;
    return true;
}

struct tally {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t reached;
};

static void count_point(void *data)
{
    struct tally *tally = data;
    pthread_mutex_lock(&tally->lock);
    tally->reached++;
    pthread_cond_signal(&tally->changed);
    pthread_mutex_unlock(&tally->lock);
}

static enum sync_outcome await_tally(struct tally *tally, size_t needed, uint64_t timeout_ns)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    uint64_t nanoseconds = deadline.tv_nsec + timeout_ns % NS_PER_SECOND;
    deadline.tv_sec += timeout_ns / NS_PER_SECOND + nanoseconds / NS_PER_SECOND;
    deadline.tv_nsec = nanoseconds % NS_PER_SECOND;

    int error = 0;
    pthread_mutex_lock(&tally->lock);
    while (tally->reached < needed && !error)
        error = pthread_cond_clockwait(&tally->changed, &tally->lock, CLOCK_MONOTONIC, &deadline);
    bool reached = tally->reached >= needed;
    pthread_mutex_unlock(&tally->lock);
    return reached ? SYNC_REACHED : SYNC_TIMED_OUT;
}

enum sync_outcome sync_wait(const struct sync_point *points, size_t count, bool any,
                            uint64_t timeout_ns)
{
    size_t needed = any && count ? 1 : count, reached = 0;
    for (size_t i = 0; i < count; i++)
        reached += sync_reached(points[i].sync, points[i].point);
    if (reached >= needed || timeout_ns == 0)
        return reached >= needed ? SYNC_REACHED : SYNC_TIMED_OUT;

    struct tally tally = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    bool watching = true;
    for (size_t i = 0; i < count && watching; i++)
        watching = sync_watch(points[i].sync, points[i].point, count_point, &tally);
    enum sync_outcome outcome = watching ? await_tally(&tally, needed, timeout_ns) : SYNC_FAILED;
    for (size_t i = 0; i < count; i++)
        sync_unwatch(points[i].sync, &tally);
    pthread_cond_destroy(&tally.changed);
    pthread_mutex_destroy(&tally.lock);
    return outcome;
}
