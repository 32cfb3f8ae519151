#include "worker/bench.h"

#include <sys/param.h>
#include <sys/socket.h>

#include "shared/trace/notes.h"
#include "worker/compare.h"
#include "worker/dispatch.h"

enum {
    /* Small enough to be checked while it is still in the cache. */
    PIECE_SIZE = KiB(128),
    /* The kernel caps it at net.core.wmem_max. */
    SOCKET_BUFFER_SIZE = MiB(4),
};

struct answer report_lap(const struct step *step)
{
    (void)step;
    static double previous;
    double time = now();
    double lap = time - previous;
    previous = time;
    return (struct answer){ANSWER_NANOSECONDS, .nanoseconds = (uint64_t)(lap * 1e9)};
}

void make_stream(const struct step *step)
{
    NOTE(obstacle, "it copies data through a socket, with both sides running at once");
    int ends[2];
    SYSTEM_OK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
    handle_hold(step, ends[0], HANDLE_OPAQUE_FD);
    handle_hold(&(struct step){.context = step->context, .handle = step->objects[0]}, ends[1],
                HANDLE_OPAQUE_FD);
    SYSTEM_OK(setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BUFFER_SIZE}, sizeof(int)));
}

void send_data(const struct step *step)
{
    const char *bytes = collect_readout(step, step->access.size);
    int stream = handle_of(step)->fd;
    note_call("send");
    for (size_t done = 0, size = step->access.size; done < size;)
        done += SYSTEM_OK(send(stream, bytes + done, size - done, MSG_NOSIGNAL));
}

static void receive_piece(int stream, char *bytes, size_t size)
{
    for (size_t done = 0, more; done < size; done += more) {
        more = SYSTEM_OK(recv(stream, bytes + done, size - done, MSG_WAITALL));
        if (more == 0)
            suite_error("the stream ended in the middle of a frame");
    }
}

/* Takes everything even after a mismatch, since the sender would otherwise hang. */
static void receive_bytes(const struct step *step, char *bytes)
{
    const struct access *access = &step->access;
    bool matches = true;
    note_call("recv");
    for (size_t done = 0; done < access->size; done += PIECE_SIZE) {
        size_t size = MIN(access->size - done, PIECE_SIZE);
        receive_piece(handle_of(step)->fd, bytes + done, size);
        matches &= pattern_matches(access->content.current, bytes + done, done, size);
    }
    if (!matches)
        fail_as(FAILURE_DATA, "was sent %s",
                find_mismatch(&access->content, bytes, 0, access->size).text);
}

void receive_data(const struct step *step)
{
    worker_api()->upload(step, receive_bytes);
}
