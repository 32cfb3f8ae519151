#include "orchestrator/ends/log.h"

#include <bsd/string.h>
#include <sys/param.h>
#include <unistd.h>

#include "ipc/protocol.h"

/* More than a pipe holds, so one drain takes everything written before it began. */
enum {
    MOST_READS_PER_DRAIN = 32
};

/* A report need not start its line: a driver's unfinished one shares the pipe. */
static const char *find_report(const char *line)
{
    const char *report = strstr(line, REFERENCE_MISUSE_PREFIX);
    return report ? report : strstr(line, VALIDATION_PREFIX);
}

static void scan(struct worker_log *log, char byte)
{
    if (byte != '\n') {
        if (log->line_length + 1 < sizeof log->line)
            log->line[log->line_length++] = byte;
        return;
    }
    log->line[log->line_length] = '\0';
    log->line_length = 0;
    const char *report = find_report(log->line);
    if (report && !log->misuse[0])
        strlcpy(log->misuse, report, sizeof log->misuse);
}

static void keep(struct worker_log *log, const char *bytes, size_t size)
{
    size_t kept = MIN(log->tail_length, LOG_TAIL_SIZE - size);
    log->cut |= kept < log->tail_length;
    memmove(log->tail, log->tail + log->tail_length - kept, kept);
    memcpy(log->tail + kept, bytes, size);
    log->tail_length = kept + size;
    log->tail[log->tail_length] = '\0';
}

void log_drain(struct worker_log *log)
{
    char bytes[LOG_TAIL_SIZE];
    for (int reads = 0; reads < MOST_READS_PER_DRAIN && log->fd != -1; reads++) {
        ssize_t size = read(log->fd, bytes, sizeof bytes);
        if (size < 0)
            return;
        if (size == 0) {
            close(log->fd);
            log->fd = -1;
        }
        for (ssize_t i = 0; i < size; i++) {
            if (bytes[i] == '\0')
                bytes[i] = '?';
            scan(log, bytes[i]);
        }
        keep(log, bytes, size);
    }
}

void log_clear(struct worker_log *log)
{
    *log = (struct worker_log){.fd = log->fd};
}
