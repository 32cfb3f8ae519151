#undef _FORTIFY_SOURCE
#include "layers/check/link/speech.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "layers/check/link/beneath.h"
#include "layers/check/link/link.h"

enum {
    MOST_CHANNELS = 1024 /* by number */
};

static atomic_bool is_channel[MOST_CHANNELS], has_channel;
static atomic_uint spoken_at, announced_at; /* in the link's count of news */

void speech_note_channel(int fd)
{
    if (fd >= 0 && fd < MOST_CHANNELS && !link_is_in_use())
        has_channel = is_channel[fd] = true;
}

void speech_precedes_write(int fd)
{
    if (!has_channel || link_is_in_use())
        return;
    bool announces = fd >= 0 && fd < MOST_CHANNELS && is_channel[fd];
    unsigned news = link_count_of_news();
    if (spoken_at == news && (!announces || announced_at == news))
        return;
    int error = errno;
    handoff_tell((struct event){EVENT_SPEAK, .value = announces, .time = now()});
    errno = error;
    spoken_at = news;
    if (announces)
        announced_at = news;
}

void speech_precedes_close(int fd)
{
    if (fd >= 0 && fd < MOST_CHANNELS && atomic_exchange(&is_channel[fd], false))
        speech_precedes_write(-1);
}

#pragma GCC visibility push(default)
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

ssize_t write(int fd, const void *data, size_t size)
{
    speech_precedes_write(fd);
    return BENEATH(write)(fd, data, size);
}

ssize_t writev(int fd, const struct iovec *parts, int count)
{
    speech_precedes_write(fd);
    return BENEATH(writev)(fd, parts, count);
}

ssize_t send(int fd, const void *data, size_t size, int flags)
{
    speech_precedes_write(fd);
    return BENEATH(send)(fd, data, size, flags);
}

ssize_t sendto(int fd, const void *data, size_t size, int flags, __CONST_SOCKADDR_ARG to,
               socklen_t to_size)
{
    speech_precedes_write(fd);
    return BENEATH(sendto)(fd, data, size, flags, to, to_size);
}

int sem_post(sem_t *semaphore)
{
    speech_precedes_write(-1);
    return BENEATH(sem_post)(semaphore);
}

int kill(pid_t pid, int number)
{
    speech_precedes_write(-1);
    return BENEATH(kill)(pid, number);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
#pragma GCC visibility pop
