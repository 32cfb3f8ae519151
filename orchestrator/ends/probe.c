#include "orchestrator/ends/probe.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "orchestrator/ends/exchange.h"
#include "orchestrator/ends/excuse.h"

struct inquiry {
    struct end *end;
    struct worker *worker;
    int file;
    json_t *devices;
    bool begun;
};

static void begin(void *argument)
{
    struct inquiry *inquiry = argument;
    inquiry->file = (int)SYSTEM_OK(memfd_create("handoff-devices", MFD_CLOEXEC));
    inquiry->worker = start_worker(inquiry->end, "the probe");
    worker_ask(inquiry->worker, &(struct ipc_message){MESSAGE_PROBE, NULL, 0, {inquiry->file}, 1});
}

static void conclude(void *argument)
{
    struct inquiry *inquiry = argument;
    inquiry->worker->taken = true;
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

static void fill_probe(struct inquiry *inquiry)
{
    struct probe *probe = inquiry->end->probe;
    bool answered = inquiry->begun && attempt(conclude, inquiry, &probe->outcome);
    probe->devices = answered ? json_incref(inquiry->devices) : json_array();
    json_decref(inquiry->devices);
    probe->greeted = inquiry->worker && inquiry->worker->greeted;
    if (inquiry->worker)
        log_drain(&inquiry->worker->log);
    probe->log = strdup(inquiry->worker ? inquiry->worker->log.tail : "");
    if (inquiry->file != -1)
        close(inquiry->file);
    if (is_failure(probe->outcome.status))
        excuse_failure(&probe->outcome);
    else if (json_array_size(probe->devices) == 0)
        probe->obstacle = copy_or_null(find_shortage(&probe->outcome));
    pool_release(answered);
}

void probe_devices(struct end *const ends[], size_t count)
{
    struct inquiry *inquiries = case_alloc(count * sizeof *inquiries);
    for (size_t i = 0; i < count; i++) {
        inquiries[i] = (struct inquiry){.end = ends[i], .file = -1};
        inquiries[i].begun = attempt(begin, &inquiries[i], &ends[i]->probe->outcome);
    }
    /* One at a time counts as taken, so that one end's crash is not laid on another. */
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (pool[slot])
            pool[slot]->taken = false;

    /* A suite error ends the command, so a wrapper that hangs costs one timeout and no more. */
    bool suite_erred = false;
    for (size_t i = 0; i < count; i++) {
        inquiries[i].begun &= !suite_erred;
        fill_probe(&inquiries[i]);
        suite_erred |= ends[i]->probe->outcome.suite_error;
    }
    run_cleanups(&ends[0]->probe->outcome);
    pool_stop();
}

void probe_free(struct probe *probe)
{
    json_decref(probe->devices);
    free(probe->log);
    free(probe->obstacle);
}
