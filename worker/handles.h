/* Steps on descriptors, the same for every API. Each serves the op of its name. */
#pragma once

#include "ipc/step.h"

/* A case that skips half way may leave a handle on its way to this worker. */
void empty_mailbox(void);

void send_handle(const struct step *step, int mailbox);
void receive_handle(const struct step *step);
void hold_duplicate(const struct step *step);
void make_handle(const struct step *step);
void attach_to_dma_buf(const struct step *step);
void extract_from_dma_buf(const struct step *step);
struct answer poll_handle(const struct step *step);
struct answer report_handle_flags(const struct step *step);
struct answer count_descriptors(const struct step *step);
struct answer count_shared_mappings(const struct step *step);
