#include "orchestrator/reproduce/proof.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/files.h"

enum {
    LONGEST_OUTPUT = 4096,
    EXIT_NOT_FOUND = 127,
    BUILD_SECONDS = 300,
};

void write_text(const char *folder, const char *name, const char *text)
{
    struct problem problem;
    const char *path = case_printf("%s/%s", folder, name);
    FILE *file = open_output(path, &problem);
    if (file)
        fputs(text, file);
    if (!file || !close_output(file, path, &problem))
        give_up("%s", problem.text);
}

static _Noreturn void become(const char *command, const char *folder, int output)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", command, "sh", folder, NULL);
    _exit(EXIT_NOT_FOUND);
}

/* The command gets the folder as $1. Returns its wait status, or -1 if it had to be stopped. */
static int run_command(const char *command, const char *folder, double seconds, struct proof *proof)
{
    int output = (int)SYSTEM_OK(memfd_create("handoff-proof", MFD_CLOEXEC)), status = -1;
    fflush(NULL);
    pid_t pid = (pid_t)SYSTEM_OK(fork());
    if (pid == 0)
        become(command, folder, output);
    for (double deadline = now() + seconds;
         now() < deadline && waitpid(pid, &status, WNOHANG) == 0;)
        usleep(2000);
    kill(-pid, SIGKILL);
    if (status == -1)
        waitpid(pid, NULL, 0);

    char *text = case_alloc(LONGEST_OUTPUT + 1);
    SYSTEM_OK(
        pread(output, text, LONGEST_OUTPUT, MAX(lseek(output, 0, SEEK_END) - LONGEST_OUTPUT, 0)));
    close(output);
    proof->output = text;
    proof->ending =
        status == -1 ? case_printf("was stopped after %.0f s", seconds)
        : WIFSIGNALED(status)
            ? case_printf("died of signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)))
            : case_printf("exited with status %d", WEXITSTATUS(status));
    return status;
}

static bool exited_with(int status, int code)
{
    return status != -1 && WIFEXITED(status) && WEXITSTATUS(status) == code;
}

struct proof prove_again(const char *folder, enum symptom symptom, double seconds)
{
    struct proof proof = {SHOWING_OTHER};
    int status = run_command("exec \"$1/reproducer\" </dev/null", folder, seconds, &proof);
    if (status == 0)
        proof.showing = SHOWING_NO_FAULT;
    else if (symptom == SYMPTOM_CRASH
                 ? status != -1 && !exited_with(status, EXIT_NOTHING_SHOWN)
                 : exited_with(status, EXIT_UNEXPECTED) && strstr(proof.output, "FAULT: "))
        proof.showing = SHOWING_FAULT;
    return proof;
}

struct proof prove(const char *folder, const char *source, enum symptom symptom, double seconds)
{
    struct proof proof = {SHOWING_NOT_BUILT};
    write_text(folder, "reproducer.c", source);
    int status =
        run_command("exec ${CC:-cc} \"$1/reproducer.c\" -o \"$1/reproducer\" -lOpenCL -lvulkan",
                    folder, BUILD_SECONDS, &proof);
    if (exited_with(status, EXIT_NOT_FOUND))
        proof.showing = SHOWING_NO_COMPILER;
    return status == 0 ? prove_again(folder, symptom, seconds) : proof;
}
