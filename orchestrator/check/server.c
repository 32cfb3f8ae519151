#include "orchestrator/check/server.h"

#include <bsd/stdlib.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "ipc/channel.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"

enum {
    PATIENCE_MS = 100
};

/* A process may see a signal before the call that enqueued it has returned, and told of it. */
static const double longest_delay = 2;

struct connection {
    int fd, error_stream;
    pid_t pid;
    struct process *process;
    bool awaits_answer;

    /* Read and not yet judged. Its end counts as a message. */
    bool has_next, ends;
    struct ipc_message next;
    struct event_message content;
};

struct server {
    struct judge *judge;
    int listener;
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
    double previous = connection->content.sent;
    enum ipc_result result = ipc_receive(connection->fd, &connection->content,
                                         sizeof connection->content, &connection->next);
    if (result == IPC_SYSTEM && errno == EAGAIN)
        return;
    if (result == IPC_FDS_LOST)
        give_up("the checker failed: %s", ipc_describe(result));
    uint32_t type = connection->next.type;
    size_t least =
        sizeof connection->content.sent + (type == CHECK_ATTACHED ? sizeof(struct event) : 0);
    connection->has_next = true;
    connection->ends = result != IPC_OK || type < CHECK_EVENTS || type > CHECK_CATCH_UP ||
                       connection->next.size < least;
    double time = now();
    connection->content.sent = connection->ends ? previous : MIN(connection->content.sent, time);
}

static void judge_next(struct server *server, struct connection *connection)
{
    struct ipc_message *message = &connection->next;
    const struct event *events = connection->content.events;
    size_t size = message->size - sizeof connection->content.sent;
    connection->has_next = false;
    if (message->type == CHECK_CATCH_UP)
        connection->awaits_answer = true;
    for (size_t i = 0; message->type == CHECK_EVENTS && i < size / sizeof *events; i++)
        judge_event(server->judge, connection->process, &events[i]);
    if (message->type == CHECK_ATTACHED) {
        int fd = message->fd_count == 1 ? message->fds[--message->fd_count] : -1;
        bool is_stream = events->kind == EVENT_HELLO && connection->error_stream == -1;
        if (is_stream)
            connection->error_stream = fd;
        judge_attached(server->judge, connection->process, events, events + 1,
                       size - sizeof *events, is_stream ? -1 : fd);
    }
    ipc_close_fds(message);
}

static void wait_for_news(const struct server *server, int other)
{
    size_t count = server->connections.count;
    struct pollfd *fds = must_alloc((count + 2) * sizeof *fds);
    int timeout = PATIENCE_MS;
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
    for (;;) {
        struct connection **first = NULL;
        FOR_EACH (each, server->connections)
            if ((*each)->has_next &&
                (*each)->content.sent <= (first ? (*first)->content.sent : start))
                first = each;
        if (!first)
            break;
        if ((*first)->ends) {
            hang_up(server, first - server->connections.items);
        } else {
            judge_next(server, *first);
            read_next(*first);
        }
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
