#include "orchestrator/check/server.h"

#include <bsd/stdlib.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "ipc/channel.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"

/* Nothing says when a ring has news. */
enum {
    SHORTEST_NAP_MS = 1,
    LONGEST_NAP_MS = 64,
};

/* A process may see a signal before the call that enqueued it has returned, and told of it. */
static const double longest_delay = 2;

struct connection {
    int fd, error_stream;
    pid_t pid;
    struct process *process;
    bool awaits_answer;
    struct event_ring *ring;
    uint32_t read;

    /* Read and not yet judged. Its end counts as a message. */
    bool has_next, ends;
    struct ipc_message next;
    struct event_message content;
};

struct server {
    struct judge *judge;
    int listener, nap_ms;
    LIST_OF(struct connection *) connections;
};

struct server *server_open(struct judge *judge)
{
    struct server *server = must_alloc(sizeof *server);
    server->judge = judge;
    server->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct sockaddr_un address = {AF_UNIX};
    char *name = address.sun_path + 1;
    int length = snprintf(name, sizeof address.sun_path - 1, "handoff-check-%08x%08x", arc4random(),
                          arc4random());
    if (server->listener < 0 ||
        bind(server->listener, (struct sockaddr *)&address,
             offsetof(struct sockaddr_un, sun_path) + 1 + length) != 0 ||
        listen(server->listener, SOMAXCONN) != 0)
        give_up("cannot open the checker's socket: %s", strerror(errno));
    setenv(CHECK_VARIABLE, name, true);
    return server;
}

static void hang_up(struct server *server, size_t index)
{
    struct connection *connection = server->connections.items[index];
    REMOVE_AT(server->connections, index);
    judge_end_process(server->judge, connection->process);
    ipc_close_fds(&connection->next);
    close(connection->fd);
    if (connection->error_stream != -1)
        close(connection->error_stream);
    if (connection->ring)
        munmap(connection->ring, sizeof *connection->ring);
    free(connection);
}

void server_close(struct server *server)
{
    while (server->connections.count > 0)
        hang_up(server, 0);
    close(server->listener);
    free(server->connections.items);
    free(server);
}

/* Anyone can connect to an abstract socket. */
static void accept_all(struct server *server)
{
    for (int fd; (fd = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)) >= 0;) {
        struct ucred peer;
        if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0 ||
            (peer.uid != geteuid() && peer.uid != 0 && geteuid() != 0)) {
            close(fd);
            continue;
        }
        struct connection *connection = must_alloc(sizeof *connection);
        *connection =
            (struct connection){fd, -1, peer.pid, judge_add_process(server->judge, peer.pid)};
        APPEND(server->connections, connection);
    }
    if (errno == EMFILE || errno == ENFILE)
        give_up("the checker cannot follow another process: %s", strerror(errno));
}

static void read_next(struct connection *connection)
{
    enum ipc_result result = ipc_receive(connection->fd, &connection->content,
                                         sizeof connection->content, &connection->next);
    if (result == IPC_SYSTEM && errno == EAGAIN)
        return;
    if (result == IPC_FDS_LOST)
        give_up("the checker failed: %s", ipc_describe(result));
    uint32_t type = connection->next.type;
    connection->has_next = true;
    connection->ends = result != IPC_OK || type < CHECK_RING || type > CHECK_CATCH_UP ||
                       connection->next.size < sizeof connection->content.first;
}

static void map_ring(struct connection *connection, int fd)
{
    struct stat file;
    int seals = fcntl(fd, F_GET_SEALS);
    if (connection->ring || seals == -1 || !(seals & F_SEAL_SHRINK) || fstat(fd, &file) != 0 ||
        (size_t)file.st_size < sizeof *connection->ring)
        return;
    connection->ring =
        mmap(NULL, sizeof *connection->ring, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (connection->ring == MAP_FAILED)
        give_up("the checker cannot follow another process: %s", strerror(errno));
}

static void judge_message(struct server *server, struct connection *connection)
{
    struct ipc_message *message = &connection->next;
    const struct event_message *content = &connection->content;
    connection->has_next = false;
    if (message->type == CHECK_CATCH_UP)
        connection->awaits_answer = true;
    if (message->type == CHECK_RING && message->fd_count == 1)
        map_ring(connection, message->fds[0]);
    if (message->type == CHECK_ATTACHED) {
        int fd = message->fd_count == 1 ? message->fds[--message->fd_count] : -1;
        bool is_stream = content->first.event.kind == EVENT_HELLO && connection->error_stream == -1;
        if (is_stream)
            connection->error_stream = fd;
        judge_attached(server->judge, connection->process, &content->first.event,
                       content->attachment, message->size - sizeof content->first,
                       is_stream ? -1 : fd);
    }
    ipc_close_fds(message);
    read_next(connection);
}

static const struct sent_event *next_in_ring(const struct connection *connection)
{
    const struct event_ring *ring = connection->ring;
    return ring && ring->written != connection->read ? &ring->slots[connection->read % RING_SLOTS]
                                                     : NULL;
}

/* A process's end comes straight after its last event. */
static double time_of_next(const struct connection *connection)
{
    const struct sent_event *slot = next_in_ring(connection);
    if (connection->ends)
        return slot ? slot->sent : 0;
    return MIN(slot ? slot->sent : INFINITY,
               connection->has_next ? connection->content.first.sent : INFINITY);
}

static void judge_next(struct server *server, size_t index)
{
    struct connection *connection = server->connections.items[index];
    const struct sent_event *slot = next_in_ring(connection);
    if (slot && (!connection->has_next || connection->ends ||
                 slot->sent <= connection->content.first.sent)) {
        const struct event event = slot->event;
        connection->ring->read = ++connection->read;
        judge_event(server->judge, connection->process, &event);
    } else if (connection->ends) {
        hang_up(server, index);
    } else {
        judge_message(server, connection);
    }
}

static void wait_for_news(const struct server *server, int other)
{
    size_t count = server->connections.count;
    struct pollfd *fds = must_alloc((count + 2) * sizeof *fds);
    int timeout = server->nap_ms;
    for (size_t i = 0; i < count; i++) {
        fds[i] = (struct pollfd){server->connections.items[i]->fd, POLLIN};
        if (server->connections.items[i]->has_next)
            timeout = 0;
    }
    fds[count] = (struct pollfd){server->listener, POLLIN};
    fds[count + 1] = (struct pollfd){other, POLLIN};
    poll(fds, count + 2, timeout);
    free(fds);
}

/* Whatever led to a message that was sent before `start` had reached its socket by then. */
void server_serve(struct server *server, int other)
{
    wait_for_news(server, other);
    double start = now();
    accept_all(server);
    FOR_EACH (connection, server->connections)
        if (!(*connection)->has_next)
            read_next(*connection);
    server->nap_ms = MIN(2 * server->nap_ms + SHORTEST_NAP_MS, LONGEST_NAP_MS);
    for (;;) {
        size_t first = SIZE_MAX;
        double earliest = start;
        for (size_t i = 0; i < server->connections.count; i++) {
            double time = time_of_next(server->connections.items[i]);
            /* A process in a time namespace may be ahead. */
            if (time > start && isfinite(time) && time > now())
                time = start;
            if (time <= earliest) {
                earliest = time;
                first = i;
            }
        }
        if (first == SIZE_MAX)
            break;
        judge_next(server, first);
        server->nap_ms = SHORTEST_NAP_MS;
    }
    judge_catch_up(server->judge, start - longest_delay);
}

void server_answer(struct server *server)
{
    FOR_EACH (connection, server->connections) {
        if ((*connection)->awaits_answer)
            ipc_send((*connection)->fd, &(struct ipc_message){CHECK_CATCH_UP});
        (*connection)->awaits_answer = false;
    }
}

size_t server_connections(const struct server *server)
{
    return server->connections.count;
}

int server_error_stream(const struct server *server, pid_t pid)
{
    FOR_EACH (connection, server->connections)
        if ((*connection)->pid == pid)
            return (*connection)->error_stream;
    return -1;
}

void server_kill_all(const struct server *server)
{
    FOR_EACH (connection, server->connections)
        if ((*connection)->pid > 0)
            kill((*connection)->pid, SIGKILL);
}

void allow_many_descriptors(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}
