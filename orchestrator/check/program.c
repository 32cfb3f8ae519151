#include "orchestrator/check/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/exit_status.h"

void program_start(struct program *program, const char **words)
{
    static const int caught[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals, before;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaddset(&signals, caught[i]);
    sigprocmask(SIG_BLOCK, &signals, &before);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    *program = (struct program){.signals = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK)};

    int failure[2], error;
    program->pid = program->signals >= 0 && pipe2(failure, O_CLOEXEC) == 0 ? fork() : -1;
    if (program->pid < 0)
        give_up("cannot run %s: %s", words[0], strerror(errno));
    if (program->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_SETMASK, &before, NULL);
        execvp(words[0], (char **)words);
        error = errno;
        _exit(write(failure[1], &error, sizeof error) < 0);
    }
    close(failure[1]);
    if (read(failure[0], &error, sizeof error) == sizeof error)
        give_up("cannot run %s: %s", words[0], strerror(error));
    close(failure[0]);
}

void program_attend(struct program *program)
{
    for (struct signalfd_siginfo info; read(program->signals, &info, sizeof info) == sizeof info;) {
        if (info.ssi_signo == SIGCHLD)
            continue;
        program->interrupted = true;
        /* The terminal has sent its own to the whole group. */
        if (!program->ended && info.ssi_code != SI_KERNEL)
            kill(program->pid, (int)info.ssi_signo);
    }
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == program->pid) {
            program->ended = true;
            program->wait_status = status;
        }
    }
    program->has_children = pid == 0;
}

void program_wait(struct program *program)
{
    for (program_attend(program); !program->ended; program_attend(program))
        poll(&(struct pollfd){program->signals, POLLIN}, 1, -1);
}

/* Returns whether there were any. */
static bool kill_children(void)
{
    FILE *list = fopen("/proc/thread-self/children", "re");
    if (!list)
        return false;
    char *word = NULL;
    bool any = false;
    for (size_t size = 0; getdelim(&word, &size, ' ', list) > 0;) {
        pid_t pid = (pid_t)strtol(word, NULL, 10);
        if (pid > 0 && kill(pid, SIGKILL) == 0)
            any = true;
    }
    free(word);
    fclose(list);
    return any;
}

/* Each generation becomes ours when its parents die. One stuck in a driver may outlast SIGKILL. */
void program_kill(struct program *program)
{
    const double deadline = now() + 5;
    if (!program->ended)
        kill(program->pid, SIGKILL);
    while ((kill_children() || !program->ended) && now() < deadline) {
        poll(&(struct pollfd){program->signals, POLLIN}, 1, 100);
        program_attend(program);
    }
}

int program_exit_status(const struct program *program)
{
    int status = program->wait_status;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
