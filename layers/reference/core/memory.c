/* The file holds nothing but the payload, since applications map a dma_buf and ask for its size. */
#include "layers/reference/core/memory.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "layers/reference/core/shared_file.h"

/* The status flags of a descriptor. O_DSYNC does nothing to a memfd, and fcntl() cannot clear it.
 */
enum kind {
    DMA_BUF = 0,
    OPAQUE_FD = O_DSYNC,
};

enum {
    /* A driver that draws in blocks touches rows past an image that ends with its dma_buf. */
    TAIL = 1 << 20
};

struct memory {
    int fd;
    void *data;
    size_t size;
};

static bool is_kernels_dma_buf(int fd)
{
    struct statfs system;
    return fstatfs(fd, &system) == 0 && system.f_type == DMA_BUF_MAGIC;
}

/* The kernel's dma_bufs cannot be opened again. */
static int new_descriptor(int fd, enum kind kind)
{
    if (is_kernels_dma_buf(fd))
        return kind == DMA_BUF ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;
    return reopen(fd, kind);
}

/* No sharer can cut the file short under another's mapping. A semaphore's cannot grow either. */
static bool is_of_kind(int fd, enum kind kind)
{
    int seals = fcntl(fd, F_GET_SEALS);
    if (seals < 0)
        return kind == DMA_BUF && is_kernels_dma_buf(fd);
    return (seals & (F_SEAL_SHRINK | F_SEAL_GROW)) == F_SEAL_SHRINK &&
           (fcntl(fd, F_GETFL) & OPAQUE_FD) == kind;
}

static struct memory *import(int fd, enum kind kind)
{
    const int access = PROT_READ | PROT_WRITE;
    struct stat status;
    if (!is_of_kind(fd, kind) || fstat(fd, &status) != 0 || status.st_size > PTRDIFF_MAX - TAIL)
        return NULL;
    struct memory *memory = malloc(sizeof(*memory));
    if (!memory)
        return NULL;
    *memory = (struct memory){new_descriptor(fd, DMA_BUF),
                              mmap(NULL, status.st_size + TAIL, access,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0),
                              status.st_size};
    if (memory->data != MAP_FAILED && mmap(memory->data, memory->size, access,
                                           MAP_SHARED | MAP_FIXED, memory->fd, 0) != MAP_FAILED)
        return memory;
    memory_free(memory);
    return NULL;
}

struct memory *memory_create(size_t size)
{
    int fd = memfd_create("handoff-memory", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (fd < 0)
        return NULL;
    bool sealed = size <= PTRDIFF_MAX && ftruncate(fd, (off_t)size) == 0 &&
                  fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK) == 0;
    struct memory *memory = sealed ? import(fd, DMA_BUF) : NULL;
    close(fd);
    return memory;
}

struct memory *memory_import(int fd)
{
    return import(fd, OPAQUE_FD);
}

int memory_export(const struct memory *memory)
{
    return new_descriptor(memory->fd, OPAQUE_FD);
}

struct memory *memory_create_dma_buf(size_t size)
{
    return memory_create(roundup(size, sysconf(_SC_PAGESIZE)));
}

struct memory *memory_import_dma_buf(int fd)
{
    return import(fd, DMA_BUF);
}

int memory_export_dma_buf(const struct memory *memory)
{
    return new_descriptor(memory->fd, DMA_BUF);
}

void memory_free(struct memory *memory)
{
    if (!memory)
        return;
    if (memory->data != MAP_FAILED)
        munmap(memory->data, memory->size + TAIL);
    if (memory->fd >= 0)
        close(memory->fd);
    free(memory);
}

void *memory_data(const struct memory *memory)
{
    return memory->data;
}

size_t memory_size(const struct memory *memory)
{
    return memory->size;
}
