/* The taking side of Vulkan. Each function serves the op of its name (shared/steps/step.h). */
#pragma once

#include "shared/steps/step.h"

void vulkan_import_memory(const struct step *step);
void vulkan_acquire(const struct step *step);
void vulkan_read(const struct step *step);
/* Waits for the latest read and returns its bytes, which stay valid until the next. */
void *vulkan_collect(const struct step *step);

void vulkan_import_sync(const struct step *step);
void vulkan_wait(const struct step *step);
void vulkan_host_wait(const struct step *step);
