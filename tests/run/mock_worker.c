/*
 * mock-worker probe|case MISCHIEF WORKER...: for --wrap. The first worker that gets that kind of
 * request misbehaves, and leaves the file "mischief" to say so. All the others are the real one.
 * With opencl in place of probe or case, every OpenCL worker misbehaves in its case.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "ipc/channel.h"
#include "ipc/protocol.h"
#include "shared/catalogue/check.h"

static char **real_worker;

static void send_reply(struct reply *reply)
{
    ipc_send(CONTROL_FD, &(struct ipc_message){MESSAGE_REPLY, reply, sizeof *reply});
}

static void crash(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    fputs("last words\n", stderr);
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

static void abort_leaving_a_helper(void)
{
    if (fork() == 0)
        pause();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGABRT, SIG_DFL);
    abort();
}

static void stop(void)
{
    raise(SIGSTOP);
}

static void await_go(void)
{
    while (access("go", F_OK) != 0)
        usleep(1000);
}

static void work_late(void)
{
    await_go();
    execvp(real_worker[0], real_worker);
}

static void fail_slowly(void)
{
    await_go();
    send_reply(&(struct reply){.outcome = {STATUS_FAIL, .reason = "waited in vain"}});
}

static void leak_descriptors(void)
{
    while (dup(STDIN_FILENO) != -1)
        continue;
    send_reply(&(struct reply){.outcome = {STATUS_FAIL, true, "dup: Too many open files"}});
}

static void hang(void)
{
}

static void leave(void)
{
    exit(0);
}

static void flood(void)
{
    static char line[KiB(64)];
    memset(line, 'x', sizeof line - 1);
    for (size_t written = 0; written < MiB(100); written += sizeof line)
        fprintf(stderr, "%s\n", line);
    crash();
}

static void send_noise(void)
{
    send(CONTROL_FD, "this is not a message of ours", 29, 0);
}

static void send_bad_status(void)
{
    struct reply reply;
    memset(&reply, 'x', sizeof reply);
    send_reply(&reply);
}

static void send_wrong_answer(void)
{
    send_reply(&(struct reply){.answer.type = ANSWER_FILE});
}

static void greet(struct greeting greeting)
{
    SYSTEM_OK(pwrite(PROGRESS_FD, &greeting, sizeof greeting,
                     offsetof(struct progress, greetings.worker)));
}

static void speak_next_version(void)
{
    struct greeting greeting = our_greeting();
    greeting.version++;
    greet(greeting);
    send_reply(&(struct reply){0});
}

static void know_other_steps(void)
{
    struct greeting greeting = our_greeting();
    greeting.tables++;
    greet(greeting);
    crash();
}

/* As in handoff 0.1.0, which had no greeting and a shorter reply. */
static void reply_as_released(void)
{
    static char reply[1040];
    greet((struct greeting){0});
    ipc_send(CONTROL_FD, &(struct ipc_message){MESSAGE_REPLY, reply, sizeof reply});
}

static void send_escapes(void)
{
    fputs("log \033[2J \xff \xc2\x9b\n", stderr);
    send_reply(&(struct reply){.outcome = {STATUS_FAIL, .reason = "reason \033[2J \r\a \xff"}});
}

/* Gives a wrong error code, says that it has recovered, and takes the next case. */
static void outlive_a_failure(void)
{
    static char payload[KiB(60)];
    struct ipc_message request;
    ipc_receive(CONTROL_FD, payload, sizeof payload, &request);
    send_reply(&(struct reply){.outcome = {STATUS_FAIL, .failure.kind = FAILURE_ERROR_CODE}});
    ipc_receive(CONTROL_FD, payload, sizeof payload, &request);
    send_reply(&(struct reply){0});
    ipc_receive(CONTROL_FD, payload, sizeof payload, &request);
}

static void crash_later(void)
{
    outlive_a_failure();
    crash();
}

static void read_wrongly_later(void)
{
    outlive_a_failure();
    send_reply(&(struct reply){.outcome = {STATUS_FAIL, .failure.kind = FAILURE_DATA}});
}

static void never_recover(void)
{
    send_reply(&(struct reply){.outcome = {STATUS_FAIL, .failure.kind = FAILURE_ERROR_CODE}});
}

static const struct {
    const char *name;
    void (*run)(void);
} mischiefs[] = {
    {"crash", crash},
    {"crash-later", crash_later},
    {"data-later", read_wrongly_later},
    {"unrecovered", never_recover},
    {"hang", hang},
    {"exit", leave},
    {"flood", flood},
    {"noise", send_noise},
    {"status", send_bad_status},
    {"escapes", send_escapes},
    {"helper", abort_leaving_a_helper},
    {"stop", stop},
    {"late", work_late},
    {"slow", fail_slowly},
    {"leak", leak_descriptors},
    {"answer", send_wrong_answer},
    {"newer", speak_next_version},
    {"steps", know_other_steps},
    {"released", reply_as_released},
};

/* Only peeks, so that the real worker still finds the request. Its second word is the type. */
static bool is_probe(void)
{
    uint32_t words[2];
    if (recv(CONTROL_FD, words, sizeof words, MSG_PEEK) != sizeof words)
        exit(0);
    return words[1] == MESSAGE_PROBE;
}

int main(int argc, char **argv)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* as the real worker does */
    if (argc < 4)
        return 2;
    real_worker = argv + 3;
    bool every = strcmp(argv[1], "opencl") == 0;
    if (is_probe() != (strcmp(argv[1], "probe") == 0) ||
        (every ? strcmp(real_worker[2], "opencl") != 0
               : open("mischief", O_CREAT | O_EXCL | O_WRONLY, 0600) < 0))
        return execvp(real_worker[0], real_worker);

    greet(our_greeting());
    for (size_t i = 0; i < COUNT_OF(mischiefs); i++)
        if (strcmp(argv[2], mischiefs[i].name) == 0)
            mischiefs[i].run();
    pause();
}
