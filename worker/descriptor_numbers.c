#include "worker/descriptor_numbers.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/pattern.h"
#include "shared/steps/objects.h"

/* To the lowest free number from `least` on. */
static int move_descriptor(int fd, int least)
{
    int moved = (int)SYSTEM_OK(fcntl(fd, F_DUPFD_CLOEXEC, least));
    close(fd);
    return moved;
}

void renumber_handle(const struct step *step)
{
    struct held_handle *handle = handle_of(step);
    if (step->value == STDIN_FILENO)
        close(STDIN_FILENO);
    long highest_allowed = sysconf(_SC_OPEN_MAX) - 1;
    handle->fd = move_descriptor(handle->fd, (int)MIN((long)step->value, highest_allowed));
    this_worker.answer = handle->fd;
}

void report_handle_size(const struct step *step)
{
    int fd = handle_of(step)->fd;
    this_worker.answer = lseek(fd, 0, SEEK_END);
    lseek(fd, 0, SEEK_SET);
}

void report_handle_number(const struct step *step)
{
    this_worker.answer = handle_of(step)->fd;
}

void report_handle_file(const struct step *step)
{
    struct stat file;
    this_worker.answer =
        fstat(handle_of(step)->fd, &file) == 0 ? (int64_t)mix_seed(file.st_dev, file.st_ino) : 0;
}

void plant_file(const struct step *step)
{
    int number = (int)step->value;
    int fd = (int)SYSTEM_OK(memfd_create("handoff-bystander", MFD_CLOEXEC));
    if (fd != number)
        fd = move_descriptor(fd, number);
    handle_hold(step, fd, HANDLE_OPAQUE_FD);
    this_worker.answer = fd == number;
}
