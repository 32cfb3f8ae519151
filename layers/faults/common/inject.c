#include "layers/faults/common/inject.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static enum fault_id selected = FAULT_COUNT, variation = FAULT_COUNT;

static enum fault_id named_by(const char *variable)
{
    const char *name = getenv(variable);
    if (!name || !*name)
        return FAULT_COUNT;
    const struct fault *fault = fault_find(name);
    if (!fault) {
        /* Carrying on would pass off a sound driver as a faulty one. */
        fprintf(stderr, "handoff: %s names no fault: %s\n", variable, name);
        _exit(2);
    }
    return (enum fault_id)(fault - faults);
}

__attribute__((constructor)) static void select_fault(void)
{
    selected = named_by(FAULT_VARIABLE);
    variation = named_by(FAULT_VARIATION_VARIABLE);
}

enum fault_id selected_fault(void)
{
    return selected;
}

bool is_selected(enum fault_id id)
{
    return id == selected || id == variation;
}

bool inject(enum fault_id id)
{
    return id == selected ? mark_reached() : id == variation;
}

bool mark_reached(void)
{
    static atomic_flag marked = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&marked))
        return true;
    const char *path = getenv(FAULT_REACHED_VARIABLE);
    if (!path)
        return true;
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        perror(path);
    else
        close(fd);
    return true;
}

bool is_nth_opportunity(unsigned n)
{
    static atomic_uint opportunities; /* One counter will do, as only one fault is selected. */
    return ++opportunities % n == 0;
}

void crash(void)
{
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
    abort();
}

void hang(void)
{
    for (;;)
        pause();
}

void at_process_exit(void (*handler)(void))
{
    Dl_info layer;
    allocated(dladdr((void *)handler, &layer) ? dlopen(layer.dli_fname, RTLD_NOW | RTLD_NODELETE)
                                              : NULL);
    atexit(handler);
}

void dawdle(void)
{
    usleep(2000);
}

void personalize_uuid(void *uuid)
{
    pid_t pid = getpid();
    memcpy(uuid, &pid, sizeof(pid));
}

void *allocated(void *result)
{
    if (!result) {
        perror("handoff: fault layer");
        abort();
    }
    return result;
}
