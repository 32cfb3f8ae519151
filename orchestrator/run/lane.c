#include "orchestrator/run/lane.h"

#include <bsd/unistd.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "orchestrator/ends/awake.h"
#include "orchestrator/ends/pool.h"
#include "orchestrator/run/case.h"
#include "orchestrator/script/text/text.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

/*
 * A record can be larger than a datagram, so it travels as a line of JSON on a stream. Jobs hold
 * pointers, which a forked process shares.
 */
enum {
    LANE_SOCKET = STDERR_FILENO + 1,
    RECORD_LIMIT = MiB(1),
};

/* After a late job come `text_size` bytes: its name, a NUL, and its script. */
struct request {
    struct job job;
    size_t text_size;
};

static json_t *run_late_script(const struct request *request, uint64_t seed)
{
    char *name = must_alloc(request->text_size + 1);
    if (recv(LANE_SOCKET, name, request->text_size, MSG_WAITALL) != (ssize_t)request->text_size)
        _exit(EXIT_TROUBLE);
    const char *text = name + strlen(name) + 1;
    struct refusal refusal;
    struct script *script = parse_script(text, strlen(text), &refusal);
    if (!script)
        give_up("%s:%u: %s", name, refusal.line, refusal.reason);
    struct test_case test = case_of_script(script, name, NULL);
    json_t *record = run_case(&test, seed, request->job.repeat);
    script_free(script);
    free(name);
    return record;
}

static json_t *run_job(const struct request *request, uint64_t seed)
{
    const struct job *job = &request->job;
    const struct machine_settings *usual = worker_settings();
    struct machine_settings settings = *usual;
    if (job->timeout > 0)
        settings.timeout = job->timeout;
    if (job->fresh)
        pool_stop();
    pool_configure(&settings);
    json_t *record =
        job->late ? run_late_script(request, seed) : run_case(job->test, seed, job->repeat);
    pool_configure(usual);
    return record;
}

static _Noreturn void serve_jobs(uint64_t seed)
{
    FILE *out = fdopen(LANE_SOCKET, "w");
    struct request request;
    while (out && recv(LANE_SOCKET, &request, sizeof request, MSG_WAITALL) == sizeof request) {
        json_t *record = run_job(&request, seed);
        json_dumpf(record, out, JSON_COMPACT);
        json_decref(record);
        fputc('\n', out);
        fflush(out);
    }
    pool_stop();
    _exit(out ? EXIT_AS_EXPECTED : EXIT_TROUBLE);
}

static void become_lane(pid_t orchestrator, int socket, const sigset_t *mask)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != orchestrator)
        _exit(EXIT_TROUBLE);
    prctl(PR_SET_NAME, "handoff-lane");
    forget_cleanups();
    /* Ctrl-C and Ctrl-Z are for the orchestrator: here they would look like a lost case. */
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, mask, NULL);

    /* Another lane's socket, held open here, would keep that lane from being dismissed. */
    dup2(socket, LANE_SOCKET);
    fcntl(LANE_SOCKET, F_SETFD, FD_CLOEXEC);
    closefrom(LANE_SOCKET + 1);
}

bool lane_start(struct lane *lane, uint64_t seed, const sigset_t *mask)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    fflush(NULL);
    unsigned *pulse =
        mmap(NULL, sizeof *pulse, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t orchestrator = getpid();
    pid_t pid = pulse == MAP_FAILED ? -1 : fork();
    if (pid == 0) {
        share_pulse(pulse);
        become_lane(orchestrator, ends[1], mask);
        serve_jobs(seed);
    }
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return false;
    }
    *lane = (struct lane){pid, ends[0], must_alloc(RECORD_LIMIT), .pulse = pulse};
    return true;
}

void lane_send(const struct lane *lane, const struct job *job)
{
    struct capture capture;
    FILE *text = capture_start(&capture);
    if (job->late) {
        fprintf(text, "%s%c", job->test->name, '\0');
        print_script(text, job->test->script, NULL);
    }
    char *bytes = capture_finish(&capture);
    send(lane->socket, &(struct request){*job, capture.size}, sizeof(struct request), MSG_NOSIGNAL);
    send(lane->socket, bytes, capture.size, MSG_NOSIGNAL);
    free(bytes);
}

void lane_dismiss(struct lane *lane)
{
    close(lane->socket);
    lane->socket = -1;
}

json_t *lane_receive(struct lane *lane)
{
    while (lane->socket >= 0) {
        ssize_t size = recv(lane->socket, lane->received + lane->received_size,
                            RECORD_LIMIT - lane->received_size, MSG_DONTWAIT);
        if (size < 0 && errno == EAGAIN)
            break;
        if (size <= 0) {
            lane_dismiss(lane);
            break;
        }
        lane->received_size += size;
        if (lane->received[lane->received_size - 1] != '\n')
            continue;
        json_t *record = json_loadb(lane->received, lane->received_size, 0, NULL);
        lane->received_size = 0;
        if (record)
            return record;
        lane_dismiss(lane);
    }
    return NULL;
}

bool lane_has_ended(const struct lane *lane, siginfo_t *how)
{
    how->si_pid = 0;
    return waitid(P_PID, lane->pid, how, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
           how->si_pid != 0;
}

void lane_destroy(struct lane *lane)
{
    if (!lane->pid)
        return;
    kill(lane->pid, SIGKILL);
    waitpid(lane->pid, NULL, 0);
    if (lane->socket >= 0)
        close(lane->socket);
    free(lane->received);
    munmap((void *)lane->pulse, sizeof *lane->pulse);
    *lane = (struct lane){0};
}
