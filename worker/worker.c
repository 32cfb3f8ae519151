#include "worker/worker.h"

#include <bsd/stdlib.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "ipc/channel.h"
#include "shared/fixture/entry.h"
#include "shared/probe.h"
#include "shared/steps/objects.h"
#include "worker/dispatch.h"

static enum api api;

static void serve_probe(const struct ipc_message *request)
{
    json_t *devices = json_array();
    (api == API_OPENCL ? opencl_describe_devices : vulkan_describe_devices)(devices);
    SYSTEM_OK(json_dumpfd(devices, request->fds[0], JSON_COMPACT));
    json_decref(devices);
}

static void serve_solo(const struct ipc_message *request)
{
    const struct solo_request *solo = request->payload;
    const struct test_case *test = find_case(solo->name);
    if (!test || !test->solo)
        suite_error("there is no single-process case %s", solo->name);
    fixture_run(&(struct solo_run){
        .record = test->solo,
        .body = solo->in_fresh_process ? test->solo->run_in_fresh_process : test->solo->run,
        .device_index = this_worker.device_index,
        .seed = solo->seed,
        .saved_file = request->fds[0],
    });
}

static void serve(void *message)
{
    const struct ipc_message *request = message;
    if (request->type == MESSAGE_PROBE && request->fd_count == 1)
        serve_probe(request);
    else if (request->type == MESSAGE_SOLO && request->fd_count == 1 &&
             request->size == sizeof(struct solo_request))
        serve_solo(request);
    else if (request->type == MESSAGE_STEPS && request->size % sizeof(struct step) == 0)
        serve_batch(&(struct batch){api, request->payload, request->size / sizeof(struct step),
                                    request->fd_count ? request->fds[0] : -1});
    else
        suite_error("received a malformed request");
}

/* Cleaning up can hang on a broken driver, so a failure is reported first. */
static void answer(struct ipc_message *request)
{
    struct reply reply = {0};
    attempt(serve, request, &reply.outcome);
    if (reply.outcome.status != STATUS_FAIL)
        run_cleanups(&reply.outcome);
    ipc_close_fds(request);

    reply.answer = this_worker.answer;
    fflush(stdout);
    ipc_send(CONTROL_FD, &(struct ipc_message){MESSAGE_REPLY, &reply, sizeof reply});
    run_cleanups(&reply.outcome);
}

static void adopt_descriptors(void)
{
    for (int fd = CONTROL_FD; fd < FIRST_FREE_FD; fd++)
        if (fcntl(fd, F_SETFD, FD_CLOEXEC) == -1)
            suite_error("only `handoff run` starts workers; a --wrap command must keep "
                        "descriptors %d to %d open",
                        CONTROL_FD, FIRST_FREE_FD - 1);
    this_worker.trail =
        mmap(NULL, sizeof *this_worker.trail, PROT_READ | PROT_WRITE, MAP_SHARED, TRAIL_FD, 0);
    if (this_worker.trail == MAP_FAILED)
        suite_error("only `handoff run` starts workers");
    set_call_trail(this_worker.trail->call);
}

int worker_main(int argc, char **argv)
{
    /* The lane asked the same for its child, but under --wrap that is another process. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (argc < 3)
        suite_error("only `handoff run` starts workers");
    api = strcmp(argv[1], api_names[API_OPENCL]) == 0 ? API_OPENCL : API_VULKAN;
    this_worker.device_index = strtonum(argv[2], 0, INT_MAX, NULL);
    this_worker.validate = argc > 3;
    adopt_descriptors();

    static union {
        struct step steps[BATCH_LIMIT];
        struct solo_request solo;
    } payload;
    struct ipc_message request;
    enum ipc_result result;
    while ((result = ipc_receive(CONTROL_FD, &payload, sizeof payload, &request)) == IPC_OK)
        answer(&request);
    if (result != IPC_CLOSED)
        suite_error("worker: %s", ipc_describe(result));

    /* Drivers' exit handlers are slow, and are not what any case is about. */
    fflush(stdout);
    _exit(0);
}
