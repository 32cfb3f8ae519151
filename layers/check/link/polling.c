/* A poll of a sync file or a dma_buf is a host wait. */
#undef _FORTIFY_SOURCE
#include "layers/check/link/polling.h"

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "layers/check/link/beneath.h"
#include "layers/check/link/link.h"

enum {
    MOST_REMEMBERED = 1 << 16
};

/* A sync file is signaled once, and other files need no second look. */
static atomic_bool is_settled[MOST_REMEMBERED];

void polling_forget(int fd)
{
    if (fd >= 0 && fd < MOST_REMEMBERED)
        is_settled[fd] = false;
}

/* The reference layers make their sync files of eventfds, and poll those on a device's behalf. */
static bool is_emulated_wait(const char *file, const void *caller)
{
    const char *layers = getenv("OPENCL_LAYERS");
    Dl_info module;
    return strcmp(file, "anon_inode:[eventfd]") == 0 && layers &&
           strstr(layers, "libhandoff_reference") &&
           !(dladdr(caller, &module) && strstr(module.dli_fname, "/libhandoff_"));
}

static void note_ready(int fd, const void *caller)
{
    if (fd < 0 || (fd < MOST_REMEMBERED && is_settled[fd]) || link_is_in_use())
        return;
    int error = errno;
    char path[32], file[32] = "";
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    bool is_dma_buf = readlink(path, file, sizeof file - 1) > 0 &&
                      strncmp(file, "/dmabuf:", strlen("/dmabuf:")) == 0;
    if (is_dma_buf)
        link_observe_file(-1, 0);
    else if (strcmp(file, "anon_inode:sync_file") == 0)
        link_observe_file(fd, 0);
    else if (is_emulated_wait(file, caller))
        link_observe_file(fd, IMPORT_IF_KNOWN);
    if (fd < MOST_REMEMBERED)
        is_settled[fd] = !is_dma_buf;
    errno = error;
}

static int note_all_ready(int result, const struct pollfd *fds, nfds_t count, const void *caller)
{
    for (nfds_t i = 0; result > 0 && i < count; i++)
        if (fds[i].revents & (POLLIN | POLLOUT))
            note_ready(fds[i].fd, caller);
    return result;
}

#pragma GCC visibility push(default)
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

int poll(struct pollfd *fds, nfds_t count, int timeout)
{
    return note_all_ready(BENEATH(poll)(fds, count, timeout), fds, count,
                          __builtin_return_address(0));
}

/* What _FORTIFY_SOURCE makes of some calls of poll(). */
int checked_poll(struct pollfd *fds, nfds_t count, int timeout, size_t size) __asm__("__poll_chk");
int checked_poll(struct pollfd *fds, nfds_t count, int timeout, size_t size)
{
    if (size / sizeof *fds < count)
        abort();
    return note_all_ready(BENEATH(poll)(fds, count, timeout), fds, count,
                          __builtin_return_address(0));
}

int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout, const sigset_t *mask)
{
    return note_all_ready(BENEATH(ppoll)(fds, count, timeout, mask), fds, count,
                          __builtin_return_address(0));
}

/* What epoll returns does not name the descriptor, so the wait counts from here. */
int epoll_ctl(int set, int operation, int fd, struct epoll_event *event)
{
    if (operation == EPOLL_CTL_ADD)
        note_ready(fd, __builtin_return_address(0));
    return BENEATH(epoll_ctl)(set, operation, fd, event);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
#pragma GCC visibility pop
