/* The giving side of Vulkan. Each function serves the op of its name (shared/steps/step.h). */
#pragma once

#include "shared/steps/step.h"

void vulkan_query_types(const struct step *step);
void vulkan_create_memory(const struct step *step);
void vulkan_export_memory(const struct step *step);
void vulkan_write(const struct step *step);
void vulkan_transform(const struct step *step);
void vulkan_release(const struct step *step);

void vulkan_export_sync(const struct step *step);
void vulkan_signal(const struct step *step);
void vulkan_host_signal(const struct step *step);

void vulkan_stall(const struct step *step);
void vulkan_poll_stall(const struct step *step);
void vulkan_await_stall(const struct step *step);
