#include "orchestrator/ends/process.h"

#include <bsd/unistd.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "ipc/channel.h"
#include "orchestrator/ends/awake.h"
#include "orchestrator/ends/device.h"
#include "orchestrator/ends/layers.h"
#include "shared/trace/trace.h"

enum {
    EXIT_CANNOT_EXECUTE = 127
};

/* A process stuck in the kernel's part of a driver outlasts SIGKILL; the run must not wait. */
static const double longest_death = 5;

static void close_fd(int *fd)
{
    if (*fd != -1)
        close(*fd);
    *fd = -1;
}

static void close_all(void *fds)
{
    for (int i = 0; i < FIRST_FREE_FD; i++)
        close_fd((int *)fds + i);
}

/* A wrapper may change the folder, or hold a program that is not here. */
static const char *program_path(const char *program)
{
    char *path = case_alloc(PATH_MAX);
    if (program)
        return realpath(program, path) ? path : program;
    SYSTEM_OK(readlink("/proc/self/exe", path, PATH_MAX - 1));
    return path;
}

static const char **command_line(const struct end *end, const struct machine_settings *settings)
{
    const char *outer = end->launcher.wrap, *inner = settings->wrap;
    const char **words = case_alloc(10 * sizeof *words);
    const char **next = words;
    if (outer || inner) {
        *next++ = "/bin/sh";
        *next++ = "-c";
        *next++ = case_printf("exec %s %s \"$@\"", outer ? outer : "", inner ? inner : "");
        *next++ = "--wrap";
    }
    *next++ = program_path(end->launcher.program);
    *next++ = "worker";
    *next++ = api_names[end->api];
    *next++ = case_printf("%d", device_index(end->device));
    *next = settings->validate ? "validate" : NULL;
    return words;
}

static void restore_signals(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* `fds[n]` becomes descriptor n. Each is first moved clear of the numbers being assigned. */
static bool arrange_descriptors(int fds[FIRST_FREE_FD])
{
    for (int target = 0; target < FIRST_FREE_FD; target++)
        if (fds[target] < FIRST_FREE_FD)
            fds[target] = fcntl(fds[target], F_DUPFD, FIRST_FREE_FD);
    for (int target = 0; target < FIRST_FREE_FD; target++)
        if (dup2(fds[target], target) == -1)
            return false;
    closefrom(FIRST_FREE_FD);
    return true;
}

static _Noreturn void become_worker(pid_t lane, int fds[FIRST_FREE_FD], const char **words)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    restore_signals();
    if (getppid() == lane && arrange_descriptors(fds))
        execv(words[0], (char *const *)words);
    perror(words[0]);
    _exit(EXIT_CANNOT_EXECUTE);
}

static void connect_pair(int *ours, int *theirs)
{
    int ends[2];
    SYSTEM_OK(ipc_pair(ends) == IPC_OK ? 0 : -1);
    *ours = ends[0];
    *theirs = ends[1];
}

static void connect_log(struct worker *worker, int fds[FIRST_FREE_FD])
{
    int ends[2];
    SYSTEM_OK(pipe2(ends, O_CLOEXEC));
    worker->log.fd = ends[0];
    fds[STDOUT_FILENO] = ends[1];
    SYSTEM_OK(fcntl(worker->log.fd, F_SETFL, O_NONBLOCK));
    fds[STDERR_FILENO] = (int)SYSTEM_OK(fcntl(ends[1], F_DUPFD_CLOEXEC, 0));
}

static void share_progress(struct worker *worker, int *fd)
{
    *fd = (int)SYSTEM_OK(memfd_create("handoff-progress", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    SYSTEM_OK(ftruncate(*fd, sizeof *worker->progress));
    SYSTEM_OK(fcntl(*fd, F_ADD_SEALS, F_SEAL_SHRINK));
    void *progress =
        mmap(NULL, sizeof *worker->progress, PROT_READ | PROT_WRITE, MAP_SHARED, *fd, 0);
    if (progress == MAP_FAILED)
        suite_error("no memory to share with a worker");
    worker->progress = progress;
    worker->progress->greetings.lane = our_greeting();
}

void worker_start(struct worker *worker, const struct machine_settings *settings)
{
    *worker = (struct worker){
        .end = worker->end, .taken = true, .control = -1, .mailbox = -1, .log.fd = -1};
    int *fds = case_alloc(FIRST_FREE_FD * sizeof *fds);
    for (int i = 0; i < FIRST_FREE_FD; i++)
        fds[i] = -1;
    defer(close_all, fds);

    fds[STDIN_FILENO] = (int)SYSTEM_OK(open("/dev/null", O_RDONLY | O_CLOEXEC));
    connect_log(worker, fds);
    connect_pair(&worker->control, &fds[CONTROL_FD]);
    connect_pair(&worker->mailbox, &fds[MAILBOX_FD]);
    share_progress(worker, &fds[PROGRESS_FD]);

    const char **words = command_line(worker->end, settings);
    worker->earlier_oom_kills = count_oom_kills();
    pid_t lane = getpid();
    worker->pid = (pid_t)SYSTEM_OK(fork());
    if (worker->pid == 0) {
        /* Our own layers may not fit its word size. */
        if (worker->end->launcher.program)
            select_layers(settings, worker->end->launcher.program);
        trace_pass_to_worker();
        become_worker(lane, fds, words);
    }
    setpgid(worker->pid, worker->pid);
    close_all(fds);
}

void worker_hang_up(struct worker *worker)
{
    close_fd(&worker->control);
}

/* Leaves it unreaped, so that its number cannot be reused before its group is killed. */
static bool has_exited(const struct worker *worker)
{
    siginfo_t ended = {0};
    return waitid(P_PID, worker->pid, &ended, WEXITED | WNOHANG | WNOWAIT) == -1 || ended.si_pid;
}

/* A reply that it had sent can still be read. */
void worker_notice_exit(struct worker *worker)
{
    if (has_exited(worker))
        shutdown(worker->control, SHUT_RDWR);
}

/* 0 unless it stands stopped. */
static int stop_signal(const struct worker *worker)
{
    siginfo_t stopped = {0};
    waitid(P_PID, worker->pid, &stopped, WSTOPPED | WNOHANG | WNOWAIT);
    return stopped.si_status;
}

static bool await_exit(struct worker *worker, double seconds)
{
    for (double deadline = awake_time() + seconds; !has_exited(worker);) {
        if (awake_time() >= deadline)
            return false;
        poll(&(struct pollfd){.fd = worker->log.fd, .events = POLLIN}, 1, 1);
        log_drain(&worker->log);
    }
    return true;
}

bool worker_reap(struct worker *worker, double seconds)
{
    if (worker->reaped || worker->pid == 0)
        return true;
    bool in_time = await_exit(worker, seconds);
    if (!in_time)
        worker->footprint.signal = stop_signal(worker);
    kill(-worker->pid, SIGKILL);
    await_exit(worker, longest_death);
    struct rusage used = {0};
    wait4(worker->pid, &worker->exit_status, WNOHANG, &used);
    worker->footprint.cpu_seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
    worker->reaped = true;
    log_drain(&worker->log);
    return in_time;
}

void worker_dispose(struct worker *worker)
{
    worker_reap(worker, 0);
    close_fd(&worker->control);
    close_fd(&worker->mailbox);
    close_fd(&worker->log.fd);
    if (worker->progress)
        munmap(worker->progress, sizeof *worker->progress);
    free(worker);
}
