#include "ipc/channel.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MAGIC = 0x48414e44
};

struct header {
    uint32_t magic;
    uint32_t type;
    uint32_t size;
    uint16_t fd_count;
    uint16_t absent; /* bit n: descriptor n is -1, which SCM_RIGHTS cannot carry */
};

/* One spare slot, so that a surplus descriptor is counted rather than silently dropped. */
union control {
    struct cmsghdr alignment;
    char bytes[CMSG_SPACE(sizeof(int) * (IPC_MAX_FDS + 1))];
};

enum ipc_result ipc_pair(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ? IPC_OK : IPC_SYSTEM;
}

static enum ipc_result system_failure(void)
{
    return errno == EPIPE || errno == ECONNRESET ? IPC_CLOSED : IPC_SYSTEM;
}

enum ipc_result ipc_send(int channel, const struct ipc_message *message)
{
    if (message->size > IPC_MAX_PAYLOAD)
        return IPC_OVERSIZED;
    if (message->fd_count > IPC_MAX_FDS)
        return IPC_FD_COUNT;

    struct header header = {MAGIC, message->type, message->size, message->fd_count};
    int fds[IPC_MAX_FDS];
    size_t carried = 0;
    for (unsigned i = 0; i < message->fd_count; i++) {
        if (message->fds[i] == -1)
            header.absent |= 1U << i;
        else
            fds[carried++] = message->fds[i];
    }

    struct iovec parts[] = {{&header, sizeof header}, {message->payload, message->size}};
    struct msghdr packet = {.msg_iov = parts, .msg_iovlen = 2};
    union control control = {.bytes = {0}};
    if (carried > 0) {
        packet.msg_control = &control;
        packet.msg_controllen = CMSG_SPACE(carried * sizeof(int));
        control.alignment.cmsg_level = SOL_SOCKET;
        control.alignment.cmsg_type = SCM_RIGHTS;
        control.alignment.cmsg_len = CMSG_LEN(carried * sizeof(int));
        memcpy(control.bytes + CMSG_LEN(0), fds, carried * sizeof(int));
    }
    if (TEMP_FAILURE_RETRY(sendmsg(channel, &packet, MSG_NOSIGNAL)) < 0)
        return system_failure();
    return IPC_OK;
}

static size_t received_fds(struct msghdr *packet, int *fds)
{
    struct cmsghdr *part = CMSG_FIRSTHDR(packet);
    if (!part || part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_RIGHTS)
        return 0;
    size_t bytes = part->cmsg_len - CMSG_LEN(0);
    memcpy(fds, CMSG_DATA(part), bytes);
    return bytes / sizeof(int);
}

static enum ipc_result judge(const struct header *header, size_t length, int flags, size_t carried)
{
    if (length < sizeof *header)
        return IPC_SHORT;
    if (header->magic != MAGIC)
        return IPC_FOREIGN;
    if (flags & MSG_TRUNC || length - sizeof *header > header->size)
        return IPC_OVERSIZED;
    if (length - sizeof *header < header->size)
        return IPC_TRUNCATED;
    if (header->fd_count > IPC_MAX_FDS || header->absent >> header->fd_count)
        return IPC_FD_COUNT;

    size_t announced = header->fd_count - __builtin_popcount(header->absent);
    if (carried < announced && flags & MSG_CTRUNC)
        return IPC_FDS_LOST;
    return carried == announced && !(flags & MSG_CTRUNC) ? IPC_OK : IPC_FD_COUNT;
}

enum ipc_result ipc_receive(int channel, void *buffer, size_t capacity, struct ipc_message *message)
{
    struct header header = {0};
    union control control;
    struct iovec parts[] = {{&header, sizeof header}, {buffer, capacity}};
    struct msghdr packet = {.msg_iov = parts,
                            .msg_iovlen = 2,
                            .msg_control = &control,
                            .msg_controllen = sizeof control};
    *message = (struct ipc_message){0};

    ssize_t length = TEMP_FAILURE_RETRY(recvmsg(channel, &packet, MSG_CMSG_CLOEXEC));
    if (length < 0)
        return system_failure();

    int fds[sizeof control / sizeof(int)] = {0};
    size_t carried = received_fds(&packet, fds);
    enum ipc_result result =
        length == 0 ? IPC_CLOSED : judge(&header, length, packet.msg_flags, carried);
    if (result != IPC_OK) {
        for (size_t i = 0; i < carried; i++)
            close(fds[i]);
        return result;
    }

    *message = (struct ipc_message){header.type, buffer, header.size, {0}, header.fd_count};
    for (unsigned i = 0, next = 0; i < header.fd_count; i++)
        message->fds[i] = header.absent & 1U << i ? -1 : fds[next++];
    return IPC_OK;
}

enum ipc_result ipc_expect(int channel, uint32_t type, void *buffer, size_t size, int *fds,
                           unsigned fd_count)
{
    struct ipc_message message;
    enum ipc_result result = ipc_receive(channel, buffer, size, &message);
    if (result != IPC_OK)
        return result;

    if (message.type != type)
        result = IPC_UNEXPECTED;
    else if (message.size != size)
        result = IPC_TRUNCATED;
    else if (message.fd_count != fd_count)
        result = IPC_FD_COUNT;

    if (result != IPC_OK)
        ipc_close_fds(&message);
    for (unsigned i = 0; i < message.fd_count; i++)
        fds[i] = message.fds[i];
    return result;
}

void ipc_close_fds(struct ipc_message *message)
{
    for (unsigned i = 0; i < message->fd_count; i++)
        if (message->fds[i] != -1)
            close(message->fds[i]);
    message->fd_count = 0;
}

const char *ipc_describe(enum ipc_result result)
{
    static const char *const descriptions[] = {
        [IPC_OK] = "no error",
        [IPC_CLOSED] = "the other end closed the socket",
        [IPC_SHORT] = "a message shorter than its header",
        [IPC_FOREIGN] = "bytes that are not a handoff message",
        [IPC_OVERSIZED] = "an oversized message",
        [IPC_TRUNCATED] = "a truncated message",
        [IPC_FDS_LOST] = "descriptors were lost in transit; raise the limit with ulimit -n",
        [IPC_FD_COUNT] = "a message with the wrong number of descriptors",
        [IPC_UNEXPECTED] = "a message of an unexpected type",
    };
    return result == IPC_SYSTEM ? strerror(errno) : descriptions[result];
}
