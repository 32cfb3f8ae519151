/* What stands behind the opaque fd of a semaphore or a fence: a sealed memfd that starts with a
 * magic number. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct shared_file {
    int fd; /* an open file description that nobody else has */
    void *base;
    size_t size;
};

/* The contents are zero, apart from `magic` in the first eight bytes. */
bool shared_file_create(struct shared_file *file, const char *name, uint64_t magic, size_t size);

/* Leaves `fd` open, whatever the outcome. */
bool shared_file_open(struct shared_file *file, int fd, uint64_t magic, size_t least_size);

/* A new close-on-exec descriptor, or -1. */
int shared_file_export(const struct shared_file *file);

void shared_file_close(struct shared_file *file);

/* Unlike dup(), this shares no file locks or status flags with the original. */
int reopen(int fd, int flags);
