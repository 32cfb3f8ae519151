/*
 * A process's link to the judge, which both checking layers share. Every function is thread-safe.
 * The names have a prefix because the library is preloaded into other people's programs.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "ipc/check_events.h"
#include "shared/util.h"

#pragma GCC visibility push(default)

/* As realloc, but zeroed if `old` is NULL. A checker that runs out of memory aborts. */
void *handoff_allocate(void *old, size_t size) __attribute__((returns_nonnull));

/* The events between these two reach the judge together. Call nothing else here in between. */
void handoff_begin(void);
void handoff_add(struct event event);
void handoff_end(void);

void handoff_tell(struct event event);
/* `fd` may be -1. */
void handoff_attach(struct event event, const void *attachment, size_t size, int fd);
void handoff_tell_text(enum event_kind kind, uint64_t object, const char *text);

/* Stands for `call`, which is a literal, and the backtrace from here. */
uint32_t handoff_site(const char *call);

/* Each returns the new object's id. `value` is where a semaphore or a fence starts. */
uint64_t handoff_create(const struct description *description, uint64_t value);
uint64_t handoff_import(const struct description *description, int fd, uint32_t site);

/* Follows handoff_import() once the driver has answered. A refused import's id is gone. */
void handoff_imported(uint64_t id, int fd, uint32_t site, bool accepted);
void handoff_export(uint64_t id, enum shared_by type, int fd, uint32_t site);
void handoff_destroy(uint64_t id); /* takes 0 */

/* The host has seen that the wait or the dependency `step` is over. */
void handoff_observe(struct event step);
/* It has seen that it is not. */
void handoff_poll_failed(const char *call, struct event step);
/* Ends a COMMAND_HOST_WAIT. */
void handoff_return(uint64_t wait, bool satisfied);

#pragma GCC visibility pop

/* Whether this thread is between handoff_begin() and handoff_end(), as in a signal handler. */
bool link_is_in_use(void);
/* Rises with each command and each return from a wait. */
unsigned link_count_of_news(void);
bool link_is_preloaded(void);
/* The host has seen that this sync file, or -1 for one that cannot be followed, is signaled. */
void link_observe_file(int fd, enum step_flag flags);
