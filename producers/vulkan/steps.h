/* The giving side of Vulkan. Each function serves the op of its name (ipc/steps.def). */
#pragma once

#include "shared/steps/objects.h"

struct answer vulkan_query_types(const struct step *step);
void vulkan_create_memory(const struct step *step);
void vulkan_create_within(const struct step *step);
void vulkan_export_memory(const struct step *step);
void vulkan_write(const struct step *step);
void vulkan_transform(const struct step *step);
void vulkan_release(const struct step *step);
void vulkan_upload(const struct step *step, byte_source *produce);

void vulkan_export_sync(const struct step *step);
void vulkan_signal(const struct step *step);
void vulkan_host_signal(const struct step *step);

void vulkan_stall(const struct step *step);
struct answer vulkan_poll_stall(const struct step *step);
struct answer vulkan_await_stall(const struct step *step);
