#include "worker/descriptor_numbers.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/data/pattern.h"
#include "shared/steps/objects.h"
#include "shared/trace/notes.h"

/* To the lowest free number from `least` on. */
static int move_descriptor(int fd, int least)
{
    int moved = (int)SYSTEM_OK(fcntl(fd, F_DUPFD_CLOEXEC, least));
    close(fd);
    return moved;
}

struct answer renumber_handle(const struct step *step)
{
    struct held_handle *handle = handle_of(step);
    if (step->fd_number == STDIN_FILENO) {
        close(STDIN_FILENO);
        NOTE(statement, "close(STDIN_FILENO)");
    }
    long highest_allowed = sysconf(_SC_OPEN_MAX) - 1;
    handle->fd = move_descriptor(handle->fd, (int)MIN((long)step->fd_number, highest_allowed));
    return report_handle_number(step);
}

struct answer report_handle_size(const struct step *step)
{
    int fd = handle_of(step)->fd;
    off64_t end = lseek64(fd, 0, SEEK_END);
    lseek64(fd, 0, SEEK_SET);
    NOTE(statement, "%a = lseek(%f, 0, SEEK_END)", (int64_t)end, fd);
    return (struct answer){ANSWER_BYTES, .bytes = end};
}

struct answer report_handle_number(const struct step *step)
{
    return (struct answer){ANSWER_FD_NUMBER, .fd_number = handle_of(step)->fd};
}

struct answer report_handle_file(const struct step *step)
{
    struct stat64 file;
    bool is_open = fstat64(handle_of(step)->fd, &file) == 0;
    NOTE(statement, "%a = fcntl(%f, F_GETFD) != -1", (int64_t)is_open, handle_of(step)->fd);
    return (struct answer){ANSWER_FILE, .file = is_open ? mix_seed(file.st_dev, file.st_ino) : 0};
}

struct answer plant_file(const struct step *step)
{
    NOTE(obstacle, "it depends on the numbers that descriptors happen to get");
    int number = (int)step->fd_number;
    int fd = (int)SYSTEM_OK(memfd_create("handoff-bystander", MFD_CLOEXEC));
    if (fd != number)
        fd = move_descriptor(fd, number);
    handle_hold(step, fd, HANDLE_OPAQUE_FD);
    return (struct answer){ANSWER_TRUTH, .truth = fd == number};
}
