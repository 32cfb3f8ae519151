#include "orchestrator/check/misuse.h"

#include <bsd/unistd.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "ipc/protocol.h"
#include "orchestrator/check/server.h"
#include "orchestrator/ends/layers.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

static void print_misuse(const struct finding *finding, void *server)
{
    const struct deed *deed = &finding->deeds[0];
    struct capture line;
    FILE *out = capture_start(&line);
    if (*finding->misuse)
        print_line(out, REFERENCE_MISUSE_PREFIX "%s", finding->misuse);
    else
        print_line(out, REFERENCE_MISUSE_PREFIX "%s on %s %s", deed_call(deed), deed->object.label,
                   finding->what);
    char *text = capture_finish(&line);
    dprintf(server_error_stream(*(struct server **)server, deed->pid), "%s", text);
    free(text);
}

static _Noreturn void serve(pid_t owner, int ready)
{
    setsid();
    signal(SIGPIPE, SIG_IGN);
    ready = dup2(ready, STDERR_FILENO + 1);
    closefrom(ready + 1);
    struct server *server;
    struct ledger ledger = {.on_each = print_misuse, .context = &server};
    server = server_open(judge_new(&ledger, true));
    allow_many_descriptors();
    int null = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; null >= 0 && fd <= STDERR_FILENO; fd++)
        dup2(null, fd);
    dprintf(ready, "%s", getenv(CHECK_VARIABLE));
    close(ready);

    while (server_connections(server) > 0 || kill(owner, 0) == 0 || errno == EPERM) {
        server_serve(server, -1);
        server_answer(server);
    }
    _exit(EXIT_AS_EXPECTED);
}

/* The judge is no child of the program's, which may wait for all that it has. */
static void start_judge(void)
{
    int ends[2];
    pid_t owner = getpid(), child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0)
        give_up("cannot start the checker: %s", strerror(errno));
    if (child == 0) {
        if (fork() == 0)
            serve(owner, ends[1]);
        _exit(EXIT_AS_EXPECTED);
    }
    close(ends[1]);
    waitpid(child, NULL, 0);
    char name[64] = "";
    if (TEMP_FAILURE_RETRY(read(ends[0], name, sizeof name - 1)) <= 0)
        give_up("cannot start the checker");
    close(ends[0]);
    setenv(CHECK_VARIABLE, name, true);
    setenv(CHECK_LOCKSTEP_VARIABLE, "1", true);
}

/* A wrapper may cut its side off from the judge. Under `handoff check` there is a judge already. */
void watch_for_misuse(struct machine_settings *settings)
{
    if (!settings->reference || settings->fault || !reference_is_strict() ||
        getenv(CHECK_VARIABLE) || settings->launchers[SIDE_PRODUCER].wrap ||
        settings->launchers[SIDE_CONSUMER].wrap)
        return;
    start_judge();
    settings->reports_misuse = true;
}
