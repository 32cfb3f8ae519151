/* Stands in front of the C library's close(), dup() and sendmsg() when it is preloaded. */
#include "layers/check/link/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "layers/check/link/beneath.h"
#include "layers/check/link/link.h"
#include "layers/check/link/polling.h"
#include "layers/check/link/sites.h"
#include "layers/check/link/speech.h"

enum {
    MOST_DESCRIPTORS = 1 << 16 /* higher numbers go unchecked */
};

enum state {
    UNRELATED,
    EXPORTED,    /* the application's, and open */
    CLOSED,      /* it was that, and the application closed it */
    KEPT,        /* imported, and the driver has it open */
    SURRENDERED, /* imported, and the driver closed it */
};

/* No lock: close() must work in a signal handler, and each number has one user at a time. */
static struct descriptor {
    _Atomic enum state state;
    uint32_t site; /* of the export or the import */
    uint64_t object;
    dev_t device;
    ino_t inode;
} descriptors[MOST_DESCRIPTORS];
static atomic_int limit; /* above every number that was ever related */
static bool preloaded;

bool link_is_preloaded(void)
{
    return preloaded;
}

static struct descriptor *descriptor_of(int fd)
{
    return preloaded && fd >= 0 && fd < MOST_DESCRIPTORS ? &descriptors[fd] : NULL;
}

static enum state state_of(int fd)
{
    return fd >= 0 && fd < limit ? descriptors[fd].state : UNRELATED;
}

static void identify_file(int fd, struct descriptor *descriptor)
{
    struct stat file = {0};
    fstat(fd, &file);
    descriptor->device = file.st_dev;
    descriptor->inode = file.st_ino;
    for (int seen = limit; seen <= fd && !atomic_compare_exchange_weak(&limit, &seen, fd + 1);)
        continue;
}

static bool is_same_file(int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 && file.st_dev == descriptors[fd].device &&
           file.st_ino == descriptors[fd].inode;
}

static void report(enum descriptor_mistake mistake, int fd, uint32_t site)
{
    handoff_tell((struct event){EVENT_MISTAKE, mistake, site, .object = descriptors[fd].object,
                                .value = descriptors[fd].site});
}

/* A number that is open again has been reused, and is whoever's opened it. */
static bool belongs_to_driver(int fd)
{
    enum state state = state_of(fd);
    return (state == KEPT && is_same_file(fd)) ||
           ((state == KEPT || state == SURRENDERED) && fcntl(fd, F_GETFD) == -1);
}

void descriptor_exported(int fd, uint64_t object, uint32_t site)
{
    struct descriptor *descriptor = descriptor_of(fd);
    if (!descriptor)
        return;
    identify_file(fd, descriptor);
    descriptor->object = object;
    descriptor->site = site;
    descriptor->state = EXPORTED;
}

void descriptor_offered(int fd, uint32_t site)
{
    struct descriptor *descriptor = descriptor_of(fd);
    if (!descriptor)
        return;
    if (belongs_to_driver(fd)) {
        report(USED_AFTER_IMPORT, fd, site);
        descriptor->state = UNRELATED;
    }
    identify_file(fd, descriptor);
}

void descriptor_surrendered(int fd, uint64_t object, uint32_t site)
{
    struct descriptor *descriptor = descriptor_of(fd);
    if (!descriptor)
        return;
    descriptor->object = object;
    descriptor->site = site;
    descriptor->state = is_same_file(fd) ? KEPT : SURRENDERED;
}

/* The driver and the layers beneath ours are in no backtrace of an import. */
static void judge_call(int fd, const char *call, const void *caller, enum descriptor_mistake what)
{
    if (belongs_to_driver(fd) && site_passes_through(descriptors[fd].site, caller))
        report(what, fd, handoff_site(call));
}

#pragma GCC visibility push(default)

int close(int fd)
{
    enum state state = state_of(fd);
    speech_precedes_close(fd);
    polling_forget(fd);
    if (state != UNRELATED) {
        int error = errno;
        const void *caller = __builtin_return_address(0);
        judge_call(fd, "close", caller, CLOSED_AFTER_IMPORT);
        if (state == CLOSED && fcntl(fd, F_GETFD) == -1 &&
            site_passes_through(descriptors[fd].site, caller))
            report(CLOSED_TWICE, fd, handoff_site("close"));
        descriptors[fd].state = state == EXPORTED ? CLOSED
                                : state == KEPT   ? SURRENDERED
                                                  : UNRELATED;
        errno = error;
    }
    return BENEATH(close)(fd);
}

int dup(int fd)
{
    judge_call(fd, "dup", __builtin_return_address(0), USED_AFTER_IMPORT);
    return BENEATH(dup)(fd);
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags)
{
    struct cmsghdr *control = limit > 0 && message ? CMSG_FIRSTHDR(message) : NULL;
    for (; control; control = CMSG_NXTHDR((struct msghdr *)message, control)) {
        if (control->cmsg_level != SOL_SOCKET || control->cmsg_type != SCM_RIGHTS)
            continue;
        for (size_t at = 0; CMSG_LEN(at + sizeof(int)) <= control->cmsg_len; at += sizeof(int)) {
            int sent;
            memcpy(&sent, CMSG_DATA(control) + at, sizeof sent);
            judge_call(sent, "sendmsg", __builtin_return_address(0), USED_AFTER_IMPORT);
            if (state_of(sent) == EXPORTED)
                speech_note_channel(fd);
        }
    }
    speech_precedes_write(fd);
    return BENEATH(sendmsg)(fd, message, flags);
}

#pragma GCC visibility pop

/* A child's copies are its own to close. */
static void forget_descriptors(void)
{
    for (int fd = 0; fd < limit; fd++)
        descriptors[fd].state = UNRELATED;
}

__attribute__((constructor)) static void start_watching(void)
{
    const char *libraries = getenv("LD_PRELOAD");
    preloaded = libraries && strstr(libraries, CHECK_LIBRARY);
    pthread_atfork(NULL, NULL, forget_descriptors);
}

__attribute__((destructor)) static void report_leaks(void)
{
    for (int fd = 0; fd < limit; fd++)
        if (descriptors[fd].state == EXPORTED && is_same_file(fd))
            report(NEVER_CLOSED, fd, descriptors[fd].site);
}
