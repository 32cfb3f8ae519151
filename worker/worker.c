#include "worker/worker.h"

#include <bsd/stdlib.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "ipc/channel.h"
#include "shared/exit_status.h"
#include "shared/trace/notes.h"
#include "worker/dispatch.h"

struct exchange {
    struct ipc_message *request;
    struct reply reply;
};

static void serve_probe(const struct ipc_message *request)
{
    json_t *devices = json_array();
    worker_api()->describe_devices(devices);
    SYSTEM_OK(json_dumpfd(devices, request->fds[0], JSON_COMPACT));
    json_decref(devices);
}

static void serve_case(const struct ipc_message *message)
{
    const struct case_request *request = message->payload;
    if (!memchr(request->name, '\0', sizeof request->name) ||
        !is_boolean(&request->in_fresh_process))
        suite_error("received a malformed request for a case");
    const struct test_case *test = find_case(request->name);
    if (!test || !test->single_process || !worker_api()->run_case)
        suite_error("this worker has no single-process case %s", request->name);
    if (request->in_fresh_process && !test->single_process->run_in_fresh_process)
        suite_error("%s has no part for a fresh process", request->name);
    NOTE(step, request->name);
    worker_api()->run_case(&(struct single_process_run){
        .record = test->single_process,
        .body = request->in_fresh_process ? test->single_process->run_in_fresh_process
                                          : test->single_process->run,
        .device_index = this_worker.device_index,
        .seed = request->seed,
        .saved_file = message->fds[0],
    });
}

static void serve_steps(const struct ipc_message *request, struct reply *reply)
{
    struct batch batch = {request->payload, request->size / sizeof(struct step),
                          request->fd_count ? request->fds[0] : -1};
    reply->cut_short = true;
    serve_batch(&batch);
    reply->cut_short = false;
    reply->answer = batch.answer;
}

static void serve(void *argument)
{
    struct exchange *exchange = argument;
    const struct ipc_message *request = exchange->request;
    if (request->type == MESSAGE_PROBE && request->fd_count == 1 && request->size == 0)
        serve_probe(request);
    else if (request->type == MESSAGE_CASE && request->fd_count == 1 &&
             request->size == sizeof(struct case_request))
        serve_case(request);
    else if (request->type == MESSAGE_STEPS && request->fd_count <= 1 &&
             request->size % sizeof(struct step) == 0)
        serve_steps(request, &exchange->reply);
    else
        suite_error("received a malformed request");
}

/* Cleaning up can hang on a broken driver, so a failure is reported first. */
static void reply_to(struct ipc_message *request)
{
    struct exchange exchange = {request};
    struct reply *reply = &exchange.reply;
    attempt(serve, &exchange, &reply->outcome);
    if (reply->outcome.status != STATUS_FAIL)
        run_cleanups(&reply->outcome);
    ipc_close_fds(request);

    fflush(stdout);
    ipc_send(CONTROL_FD, &(struct ipc_message){MESSAGE_REPLY, reply, sizeof *reply});
    /* The lane may keep a worker whose case failed, so one that is left unfit must go. */
    struct outcome tidying = {0};
    run_cleanups(&tidying);
    if (is_failure(tidying.status))
        _exit(EXIT_UNEXPECTED);
}

static void adopt_descriptors(void)
{
    for (int fd = CONTROL_FD; fd < FIRST_FREE_FD; fd++)
        if (fcntl(fd, F_SETFD, FD_CLOEXEC) == -1)
            suite_error("only `handoff run` starts workers; a --wrap command must keep "
                        "descriptors %d to %d open",
                        CONTROL_FD, FIRST_FREE_FD - 1);
    this_worker.progress = mmap(NULL, sizeof *this_worker.progress, PROT_READ | PROT_WRITE,
                                MAP_SHARED, PROGRESS_FD, 0);
    if (this_worker.progress == MAP_FAILED)
        suite_error("only `handoff run` starts workers");
}

/* Until the versions are known to match, the greetings are all that either side may touch. */
static void greet_lane(struct greetings *greetings)
{
    greetings->worker = our_greeting();
    const char *mismatch = greeting_mismatch(&greetings->lane);
    if (mismatch)
        suite_error("the handoff that started this worker %s", mismatch);
}

static void read_arguments(int argc, char **argv)
{
    enum api api = 0;
    while (api < API_COUNT && strcmp(argv[1], api_names[api]) != 0)
        api++;
    const char *bad_index;
    this_worker.device_index = strtonum(argv[2], 0, INT_MAX, &bad_index);
    if (api == API_COUNT || bad_index)
        suite_error("a worker cannot serve device '%s' of the API '%s'", argv[2], argv[1]);
    choose_api(api);
    this_worker.validate = argc > 3;
}

/* What a driver leaves allocated at exit must not become the worker's status. */
/* NOLINTBEGIN(bugprone-reserved-identifier): LeakSanitizer looks for this name. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return this_worker.runs_exit_handlers;
}
/* NOLINTEND(bugprone-reserved-identifier) */

int worker_main(int argc, char **argv)
{
    /* The lane asked the same for its child, but under --wrap that is another process. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (argc < 3)
        suite_error("only `handoff run` starts workers");
    adopt_descriptors();
    greet_lane(&this_worker.progress->greetings);
    read_arguments(argc, argv);
    record_calls_in(&this_worker.progress->call);

    static union {
        struct step steps[BATCH_LIMIT];
        struct case_request single_process;
    } payload;
    struct ipc_message request;
    enum ipc_result result;
    while ((result = ipc_receive(CONTROL_FD, &payload, sizeof payload, &request)) == IPC_OK)
        reply_to(&request);
    if (result != IPC_CLOSED)
        suite_error("worker: %s", ipc_describe(result));

    if (this_worker.runs_exit_handlers)
        exit(0);
    /* Drivers' exit handlers are slow, so only the cases about them run them. */
    fflush(stdout);
    _exit(0);
}
