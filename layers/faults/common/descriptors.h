/* The ways in which a driver can treat the descriptors that pass through it. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

enum fd_habit {
    FD_AS_DRIVER, /* whatever the driver beneath does */
    FD_CLOSED_AT_ONCE,
    FD_CLOSED_LATE,
    FD_CLOSED_TWICE,
    FD_CLOSED_ON_FAILURE,
    FD_LEAKED,
};

struct fd_import {
    enum fd_habit habit;
    int callers;
    int drivers; /* What to import: a duplicate, if the layer decides the fate of the caller's. */
};

struct fd_import begin_fd_import(int fd, enum fd_habit habit);
/* Returns the number to close when the importing object dies, or -1. */
int end_fd_import(struct fd_import import, bool succeeded);

/* Closes `*fd` unless it is -1, and sets it to -1. */
void drop_fd(int *fd);
void leak_fd(void);
void clear_close_on_exec(int fd);
/* Whether a sync file signals within `milliseconds`; -1 waits for it. */
bool sync_fd_signals(int fd, int milliseconds);
/* Waits for a sync file, and leaves in its place a descriptor that only polls like one. */
void replace_by_eventfd(int *fd);

/*
 * Stands for the payload behind a descriptor. Drivers that export their device node give every
 * payload the same value, so callers compare sizes as well.
 */
ino_t payload_of(int fd);
