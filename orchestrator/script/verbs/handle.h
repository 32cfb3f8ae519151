/* Verbs for exported descriptors. Importing or closing one uses it up. */
#pragma once

#include "orchestrator/script/verbs/process.h"

struct handle {
    struct process *holder;
    name_id name;
};

/* Sends it straight to the other process. The sender closes its copy. */
void pass_handle(struct handle *handle, struct process *to);
/* A dup of it. */
struct handle *copy_handle(const struct handle *handle);
/* Replaces it with a dup of itself. */
void duplicate_handle(struct handle *handle);
void close_handle(struct handle *handle);
/* To that number, or the next that is free. */
void move_to_number(struct handle *handle, unsigned number);
/* The sync_fd -1. */
struct handle *signalled_sync_fd(struct process *process);

/* Implicit synchronization. The first uses up the sync_fd. */
void attach_sync_file(struct handle *sync_fd, const struct handle *dma_buf);
struct handle *extract_sync_file(const struct handle *dma_buf);

/* An instruction about the handle alone: DO_POLL, DO_EXPECT_SIZE, DO_NOTE_NUMBER and so on. */
void examine_handle(const struct handle *handle, enum verb verb);
void expect_distinct(const struct handle *one, const struct handle *other);
/* OpenCL must refuse the flawed import, and leave the descriptor as it was. */
void expect_import_refused(struct process *process, struct handle *handle, enum flaw flaw);
/* Offers Vulkan a descriptor that no driver made. It only advises, and ends the process. */
void import_bogus(struct process *process, enum object_kind kind, enum handle_type type);
