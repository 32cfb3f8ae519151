#include "layers/faults/common/descriptors.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "layers/faults/common/inject.h"

struct fd_import begin_fd_import(int fd, enum fd_habit habit)
{
    bool driver_decides = habit == FD_AS_DRIVER || habit == FD_CLOSED_ON_FAILURE;
    int copy = driver_decides ? fd : fcntl(fd, F_DUPFD_CLOEXEC, 0);
    if (fd < 0 || copy < 0)
        return (struct fd_import){FD_AS_DRIVER, fd, fd};
    return (struct fd_import){habit, fd, copy};
}

int end_fd_import(struct fd_import import, bool succeeded)
{
    if (import.habit == FD_AS_DRIVER)
        return -1;
    if (import.habit == FD_CLOSED_ON_FAILURE) {
        if (!succeeded && close(import.callers) == 0)
            mark_reached();
        return -1;
    }
    if (!succeeded) {
        close(import.drivers);
        return -1;
    }
    mark_reached();
    if (import.habit == FD_CLOSED_AT_ONCE || import.habit == FD_CLOSED_TWICE)
        close(import.callers);
    return import.habit == FD_CLOSED_LATE || import.habit == FD_CLOSED_TWICE ? import.callers : -1;
}

void drop_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

void leak_fd(void)
{
    open("/dev/null", O_RDONLY | O_CLOEXEC);
}

void clear_close_on_exec(int fd)
{
    fcntl(fd, F_SETFD, 0);
}

bool sync_fd_signals(int fd, int milliseconds)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, milliseconds) > 0;
}

void replace_by_eventfd(int *fd)
{
    sync_fd_signals(*fd, -1);
    drop_fd(fd);
    *fd = eventfd(1, EFD_CLOEXEC);
}

ino_t payload_of(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_ino : 0;
}
