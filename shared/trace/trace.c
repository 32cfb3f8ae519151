#include "shared/trace/trace.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "shared/printing.h"

/* Holds the worker's pid, which a wrapper may hide from it, and then the path. */
#define TRACE_VARIABLE "HANDOFF_TRACE"

enum {
    /* Clear of the low numbers, which some cases are about. */
    PREFERRED_FD = 700
};

bool tracing;
static const char *trace_path;
static int trace_fd = -1, worker_pid;

void trace_to(const char *path)
{
    trace_path = path;
    tracing = path != NULL;
}

void trace_pass_to_worker(void)
{
    if (tracing)
        setenv(TRACE_VARIABLE, format_text("%d%s", getpid(), trace_path), true);
}

static bool open_trace(void)
{
    trace_fd = open(trace_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    int moved = fcntl(trace_fd, F_DUPFD_CLOEXEC, PREFERRED_FD);
    if (moved != -1) {
        close(trace_fd);
        trace_fd = moved;
    }
    return trace_fd != -1;
}

bool trace_as_worker(void)
{
    char *path = getenv(TRACE_VARIABLE);
    if (!path)
        return false;
    worker_pid = (int)strtol(path, &path, 10);
    trace_to(path);
    return tracing = open_trace();
}

/* One write for each record keeps the processes' records whole and in order, even in a crash. */
void trace_record(const char *format, ...)
{
    if (!tracing || (trace_fd == -1 && !open_trace()))
        return;
    va_list arguments;
    va_start(arguments, format);
    json_t *record = json_vpack_ex(NULL, 0, format, arguments);
    va_end(arguments);
    if (worker_pid)
        json_object_set_new(record, "pid", json_integer(worker_pid));
    char *line = json_dumps(record, JSON_COMPACT);
    json_decref(record);
    size_t length = line ? strlen(line) : 0;
    /* A trace with a hole would give a reproducer that lies. An empty line makes it unreadable. */
    if (writev(trace_fd, (struct iovec[]){{line, length}, {"\n", 1}}, 2) <= (ssize_t)length)
        tracing = false;
    free(line);
}

void trace_statement(pid_t worker, const char *text)
{
    trace_record("{si s{si ss}}", "pid", worker, "statement", "kind", KIND_ALWAYS, "text", text);
}

void trace_verdict(pid_t worker, const char *condition)
{
    trace_record("{si s{si ss ss}}", "pid", worker, "statement", "kind", KIND_QUERY, "text",
                 condition, "verdict", "expected");
}
