/* Typed messages with descriptors over Unix SOCK_SEQPACKET sockets. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    IPC_MAX_PAYLOAD = 60 * 1024,
    IPC_MAX_FDS = 4,
};

struct ipc_message {
    uint32_t type;
    void *payload;
    size_t size;
    /* An entry may be -1, the sync_fd that has already signalled; it arrives as -1. */
    int fds[IPC_MAX_FDS];
    unsigned fd_count;
};

enum ipc_result {
    IPC_OK,
    IPC_CLOSED,
    IPC_SYSTEM, /* errno has the cause */
    IPC_SHORT,
    IPC_FOREIGN,
    IPC_OVERSIZED,
    IPC_TRUNCATED,
    IPC_FDS_LOST,
    IPC_FD_COUNT,
    IPC_UNEXPECTED,
};

/* Makes a connected, close-on-exec pair. */
enum ipc_result ipc_pair(int ends[2]);

/* The caller keeps its descriptors. */
enum ipc_result ipc_send(int channel, const struct ipc_message *message);

/*
 * Receives one message into `buffer`. On success the caller owns the descriptors, which are
 * close-on-exec. On any other result none is left open.
 */
enum ipc_result ipc_receive(int channel, void *buffer, size_t capacity,
                            struct ipc_message *message);

/* As ipc_receive, for a message that must have exactly this type, size and descriptor count. */
enum ipc_result ipc_expect(int channel, uint32_t type, void *buffer, size_t size, int *fds,
                           unsigned fd_count);

void ipc_close_fds(struct ipc_message *message);

/* Call it before anything else changes errno. */
const char *ipc_describe(enum ipc_result result);
