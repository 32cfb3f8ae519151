#include "layers/check/link/link.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "ipc/channel.h"

enum {
    NOT_YET = -2,
    NO_JUDGE = -1,
    LOWEST_NUMBER = 200, /* clear of the numbers that programs assign by hand */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the rest */
static int judge = NOT_YET;
static bool lockstep, must_catch_up;
static struct event_ring *ring;
static uint32_t written; /* runs ahead of the ring's own count until handoff_end() */
static double begun;
static atomic_uint news;
static _Thread_local bool in_use;

bool link_is_in_use(void)
{
    return in_use;
}

unsigned link_count_of_news(void)
{
    return news;
}

void *handoff_allocate(void *old, size_t size)
{
    void *memory = old ? realloc(old, MAX(size, 1)) : calloc(1, MAX(size, 1));
    if (!memory) {
        perror("handoff: checking layer");
        abort();
    }
    return memory;
}

/* A failure leaves the socket open: the program may have closed it, and reused its number. */
static void transmit(enum check_message type, struct event event, const void *attachment,
                     size_t size, int fd)
{
    static struct event_message message;
    size = MIN(size, sizeof message.attachment);
    message.first = (struct sent_event){now(), event};
    memcpy(message.attachment, attachment, size);
    struct ipc_message packet = {
        type, &message, sizeof message.first + size, {fd}, fd >= 0 && fcntl(fd, F_GETFD) != -1};
    if (judge >= 0 && ipc_send(judge, &packet) != IPC_OK)
        judge = NO_JUDGE;
}

static void share_ring(void)
{
    int fd = memfd_create("handoff-check", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    ring = MAP_FAILED;
    if (fd >= 0 && ftruncate(fd, sizeof *ring) == 0 && fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
        ring = mmap(NULL, sizeof *ring, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd, 0);
    if (ring == MAP_FAILED) {
        perror("handoff: the checker cannot follow this process");
        ring = NULL;
        judge = NO_JUDGE;
    }
    written = 0;
    transmit(CHECK_RING, (struct event){0}, "", 0, fd);
    close(fd);
}

static void connect_to_judge(void)
{
    judge = NO_JUDGE;
    const char *name = getenv(CHECK_VARIABLE);
    struct sockaddr_un address = {AF_UNIX};
    if (!name || strlen(name) + 1 >= sizeof address.sun_path)
        return;
    memcpy(address.sun_path + 1, name, strlen(name) + 1);
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return;
    socklen_t size = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name);
    if (TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, size)) == 0) {
        judge = fcntl(fd, F_DUPFD_CLOEXEC, LOWEST_NUMBER);
        if (judge == -1)
            judge = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    }
    close(fd);
    lockstep = getenv(CHECK_LOCKSTEP_VARIABLE);
    const char *strict = getenv(STRICT_VARIABLE);
    bool wants_lines = lockstep && !(strict && strcmp(strict, "0") == 0);
    if (judge >= 0)
        share_ring();
    transmit(CHECK_ATTACHED, (struct event){EVENT_HELLO}, program_invocation_short_name,
             strlen(program_invocation_short_name), wants_lines ? STDERR_FILENO : -1);
}

static void await_judgement(void)
{
    ring->written = written;
    transmit(CHECK_CATCH_UP, (struct event){0}, "", 0, -1);
    if (judge >= 0 && ipc_expect(judge, CHECK_CATCH_UP, NULL, 0, NULL, 0) != IPC_OK)
        judge = NO_JUDGE;
    begun = now();
}

void handoff_begin(void)
{
    in_use = true;
    pthread_mutex_lock(&lock);
    if (judge == NOT_YET)
        connect_to_judge();
    begun = now();
}

void handoff_add(struct event event)
{
    if (judge >= 0 && written - ring->read >= RING_SLOTS)
        await_judgement();
    if (judge < 0)
        return;
    ring->slots[written++ % RING_SLOTS] = (struct sent_event){begun, event};
    if (event.kind == EVENT_COMMAND || event.kind == EVENT_RETURN)
        news++;
    must_catch_up |= (event.kind == EVENT_RETURN && event.value) || event.kind == EVENT_DESTROY ||
                     event.kind == EVENT_MISTAKE || event.kind == EVENT_EXIT;
}

void handoff_end(void)
{
    if (judge >= 0)
        ring->written = written;
    if (judge >= 0 && lockstep && must_catch_up)
        await_judgement();
    must_catch_up = false;
    pthread_mutex_unlock(&lock);
    in_use = false;
}

void handoff_tell(struct event event)
{
    handoff_begin();
    handoff_add(event);
    handoff_end();
}

void handoff_attach(struct event event, const void *attachment, size_t size, int fd)
{
    handoff_begin();
    transmit(CHECK_ATTACHED, event, attachment, size, fd);
    handoff_end();
}

void handoff_tell_text(enum event_kind kind, uint64_t object, const char *text)
{
    handoff_attach((struct event){kind, .object = object}, text, strlen(text), -1);
}

/* The judge learns of a process's end when the last copy of its socket closes. */
static void part_from_parent(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (judge >= 0)
        close(judge);
    judge = NOT_YET;
    if (ring)
        munmap(ring, sizeof *ring);
    ring = NULL;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, part_from_parent);
}

__attribute__((destructor)) static void announce_exit(void)
{
    if (judge >= 0)
        handoff_tell((struct event){EVENT_EXIT});
}
