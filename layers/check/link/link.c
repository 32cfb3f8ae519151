#include "layers/check/link/link.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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
static struct event_message message;
static size_t event_count;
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
static void transmit(enum check_message type, size_t size, int fd)
{
    message.sent = now();
    struct ipc_message packet = {type, &message, sizeof message.sent + size, {fd}, fd >= 0};
    if (judge >= 0 && ipc_send(judge, &packet) != IPC_OK)
        judge = NO_JUDGE;
    event_count = 0;
}

static void transmit_attached(struct event event, const void *attachment, size_t size, int fd)
{
    size = MIN(size, sizeof message.events - sizeof event);
    message.events[0] = event;
    memcpy(message.events + 1, attachment, size);
    transmit(CHECK_ATTACHED, sizeof event + size, fcntl(fd, F_GETFD) == -1 ? -1 : fd);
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
    transmit_attached((struct event){EVENT_HELLO}, program_invocation_short_name,
                      strlen(program_invocation_short_name), lockstep ? STDERR_FILENO : -1);
}

void handoff_begin(void)
{
    in_use = true;
    pthread_mutex_lock(&lock);
    if (judge == NOT_YET)
        connect_to_judge();
}

void handoff_add(struct event event)
{
    if (event_count == EVENTS_PER_MESSAGE)
        transmit(CHECK_EVENTS, sizeof message.events, -1);
    message.events[event_count++] = event;
    if (event.kind == EVENT_COMMAND || event.kind == EVENT_RETURN)
        news++;
    must_catch_up |= (event.kind == EVENT_RETURN && event.value) || event.kind == EVENT_DESTROY ||
                     event.kind == EVENT_MISTAKE || event.kind == EVENT_EXIT;
}

static void await_judgement(void)
{
    transmit(CHECK_CATCH_UP, 0, -1);
    if (judge >= 0 && ipc_expect(judge, CHECK_CATCH_UP, NULL, 0, NULL, 0) != IPC_OK)
        judge = NO_JUDGE;
}

void handoff_end(void)
{
    if (event_count > 0)
        transmit(CHECK_EVENTS, event_count * sizeof(struct event), -1);
    if (lockstep && must_catch_up)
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
    transmit_attached(event, attachment, size, fd);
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
    event_count = 0;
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
