/* What a worker prints, in bounded memory however much that is. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    LOG_TAIL_SIZE = 4096,
    LOG_LINE_SIZE = 768
};

struct worker_log {
    int fd; /* -1 once the worker has closed its end */
    char tail[LOG_TAIL_SIZE + 1];
    size_t tail_length;
    bool cut;
    char line[LOG_LINE_SIZE];
    size_t line_length;
    /* The first line in which a layer reported that handoff misused an API. */
    char misuse[LOG_LINE_SIZE];
};

/* Takes what is waiting, without blocking, up to a bound that keeps a flood from starving us. */
void log_drain(struct worker_log *log);
void log_clear(struct worker_log *log);
