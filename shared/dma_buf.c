#include "shared/dma_buf.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/udmabuf.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "shared/catalogue/check.h"
#include "shared/trace/notes.h"

int udmabuf_create(uint64_t size, bool emulated)
{
    int device = open("/dev/udmabuf", O_RDWR | O_CLOEXEC);
    if (device < 0 && !emulated)
        skip_case("the system offers no /dev/udmabuf: %s", strerror(errno));

    size = roundup(size, sysconf(_SC_PAGESIZE));
    int pages = memfd_create("handoff-udmabuf", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    int fd = -1;
    if (pages >= 0 && ftruncate(pages, (off_t)size) == 0 &&
        fcntl(pages, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
        fd = device < 0 ? fcntl(pages, F_DUPFD_CLOEXEC, 0)
                        : ioctl(device, UDMABUF_CREATE,
                                &(struct udmabuf_create){pages, UDMABUF_FLAGS_CLOEXEC, 0, size});
    int error = errno;
    if (pages >= 0)
        close(pages);
    if (device >= 0)
        close(device);
    if (fd < 0)
        suite_error("could not make a udmabuf of %ju bytes: %s", (uintmax_t)size, strerror(error));
    NOTE(statement, "%F = %t(%d)", fd, device < 0 ? "sealed_pages" : "udmabuf_of", (int64_t)size);
    return fd;
}

uint64_t dma_buf_size(int fd)
{
    return SYSTEM_OK(lseek(fd, 0, SEEK_END));
}

/* An emulated dma_buf has no ioctls, and needs none. */
static void synchronize(int fd, uint64_t edge)
{
    struct dma_buf_sync sync = {edge | DMA_BUF_SYNC_RW};
    note_call("DMA_BUF_IOCTL_SYNC");
    if (TEMP_FAILURE_RETRY(ioctl(fd, DMA_BUF_IOCTL_SYNC, &sync)) != 0 && errno != ENOTTY)
        suite_error("DMA_BUF_IOCTL_SYNC failed: %s", strerror(errno));
}

void *dma_buf_begin_access(int fd)
{
    void *bytes = mmap(NULL, dma_buf_size(fd), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (bytes == MAP_FAILED)
        suite_error("could not map a dma_buf: %s", strerror(errno));
    synchronize(fd, DMA_BUF_SYNC_START);
    NOTE(statement, "%M = begin_access(%f)", bytes, (int64_t)dma_buf_size(fd), fd);
    return bytes;
}

void dma_buf_end_access(int fd, void *bytes)
{
    NOTE(statement, "end_access(%f, %p)", fd, bytes);
    synchronize(fd, DMA_BUF_SYNC_END);
    munmap(bytes, dma_buf_size(fd));
}

static void sync_file_ioctl(int fd, unsigned long request, const char *name, void *argument)
{
    note_call(name);
    if (TEMP_FAILURE_RETRY(ioctl(fd, request, argument)) == 0)
        return;
    if (errno == ENOTTY)
        skip_case("the dma_buf has no %s, which needs Linux 6.0 and is not emulated", name);
    if (errno == EINVAL && request == DMA_BUF_IOCTL_IMPORT_SYNC_FILE)
        fail_case("%s does not take the exported sync_fd for a sync file", name);
    suite_error("%s failed: %s", name, strerror(errno));
}
#define SYNC_FILE_IOCTL(fd, request, argument) sync_file_ioctl(fd, request, #request, argument)

void dma_buf_import_sync_file(int fd, int sync_file)
{
    struct dma_buf_import_sync_file writer = {DMA_BUF_SYNC_WRITE, sync_file};
    NOTE(statement, "import_sync_file(%f, %f)", fd, sync_file);
    if (sync_file != -1)
        SYNC_FILE_IOCTL(fd, DMA_BUF_IOCTL_IMPORT_SYNC_FILE, &writer);
}

int dma_buf_export_sync_file(int fd)
{
    struct dma_buf_export_sync_file writers = {DMA_BUF_SYNC_READ, -1};
    SYNC_FILE_IOCTL(fd, DMA_BUF_IOCTL_EXPORT_SYNC_FILE, &writers);
    NOTE(statement, "%F = export_sync_file(%f)", writers.fd, fd);
    return writers.fd;
}
