#include "layers/reference/core/shared_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* No sharer can cut the file short under another's mapping. */
enum {
    SEALS = F_SEAL_SHRINK | F_SEAL_GROW
};

int reopen(int fd, int flags)
{
    char path[32];
    snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
    return open(path, O_RDWR | O_CLOEXEC | flags);
}

static bool map(struct shared_file *file, int fd, size_t size)
{
    *file = (struct shared_file){.fd = reopen(fd, 0), .size = size};
    if (file->fd < 0)
        return false;
    file->base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file->fd, 0);
    if (file->base == MAP_FAILED)
        close(file->fd);
    return file->base != MAP_FAILED;
}

bool shared_file_create(struct shared_file *file, const char *name, uint64_t magic, size_t size)
{
    int fd = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0)
        return false;
    bool created = ftruncate(fd, (off_t)size) == 0 && fcntl(fd, F_ADD_SEALS, SEALS) == 0 &&
                   pwrite(fd, &magic, sizeof(magic), 0) == sizeof(magic) && map(file, fd, size);
    close(fd);
    return created;
}

bool shared_file_open(struct shared_file *file, int fd, uint64_t magic, size_t least_size)
{
    struct stat status;
    uint64_t found;
    int seals = fcntl(fd, F_GET_SEALS);
    return seals >= 0 && (seals & SEALS) == SEALS && fstat(fd, &status) == 0 &&
           (size_t)status.st_size >= least_size &&
           pread(fd, &found, sizeof(found), 0) == sizeof(found) && found == magic &&
           map(file, fd, status.st_size);
}

int shared_file_export(const struct shared_file *file)
{
    return reopen(file->fd, 0);
}

void shared_file_close(struct shared_file *file)
{
    munmap(file->base, file->size);
    close(file->fd);
}
