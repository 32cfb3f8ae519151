/* The taking side of Vulkan. Each function serves the op of its name (ipc/steps.def). */
#pragma once

#include "shared/steps/objects.h"

struct answer vulkan_import_memory(const struct step *step);
void vulkan_acquire(const struct step *step);
void vulkan_read(const struct step *step);
struct readout vulkan_collect(const struct step *step);

void vulkan_import_sync(const struct step *step);
void vulkan_wait(const struct step *step);
struct answer vulkan_host_wait(const struct step *step);
