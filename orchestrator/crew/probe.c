#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "orchestrator/crew/exchange.h"
#include "orchestrator/crew/excuse.h"

struct inquiry {
    enum api api;
    struct worker *worker;
    int file;
    json_t *devices;
};

static void begin(void *argument)
{
    struct inquiry *inquiry = argument;
    inquiry->file = (int)SYSTEM_OK(memfd_create("handoff-devices", MFD_CLOEXEC));
    inquiry->worker = hire_fresh_worker(inquiry->api, "the probe");
    worker_ask(inquiry->worker, &(struct ipc_message){MESSAGE_PROBE, NULL, 0, {inquiry->file}, 1});
}

static void conclude(void *argument)
{
    struct inquiry *inquiry = argument;
    inquiry->worker->hired = true;
    worker_await(inquiry->worker);
    SYSTEM_OK(lseek(inquiry->file, 0, SEEK_SET));
    inquiry->devices = json_loadfd(inquiry->file, 0, NULL);
    if (!json_is_array(inquiry->devices))
        end_case(STATUS_CRASH, "%s sent nonsense (no list of devices)",
                 worker_title(inquiry->worker, 0));
}

static char *copy_or_null(const char *text)
{
    return text ? strdup(text) : NULL;
}

void crew_probe(struct probe probes[API_COUNT])
{
    struct inquiry inquiries[API_COUNT];
    bool begun[API_COUNT];
    for (enum api api = 0; api < API_COUNT; api++) {
        probes[api] = (struct probe){0};
        inquiries[api] = (struct inquiry){.api = api, .file = -1};
        begun[api] = attempt(begin, &inquiries[api], &probes[api].outcome);
    }
    /* One at a time counts as hired, so that one API's crash is not laid on the other. */
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (pool[slot])
            pool[slot]->hired = false;

    for (enum api api = 0; api < API_COUNT; api++) {
        struct inquiry *inquiry = &inquiries[api];
        bool answered = begun[api] && attempt(conclude, inquiry, &probes[api].outcome);
        probes[api].devices = answered ? json_incref(inquiry->devices) : json_array();
        json_decref(inquiry->devices);
        if (inquiry->worker)
            log_drain(&inquiry->worker->log);
        probes[api].log = strdup(inquiry->worker ? inquiry->worker->log.tail : "");
        if (inquiry->file != -1)
            close(inquiry->file);
        if (is_failure(probes[api].outcome.status))
            excuse_failure(&probes[api].outcome);
        else if (json_array_size(probes[api].devices) == 0)
            probes[api].obstacle = copy_or_null(find_shortage(&probes[api].outcome));
        pool_release(answered);
    }
    run_cleanups(&probes[0].outcome);
    crew_dismiss();
}
