/* The ways to write an image. Each makes the access's stroke, as the row of write.c says. */
#pragma once

#include "shared/vulkan/hazards.h"

void vulkan_store_texels(struct vulkan_touch target, const struct access *access);
void vulkan_copy_to_image(struct vulkan_touch target, const struct access *access);
void vulkan_clear_image(struct vulkan_touch target, const struct access *access);
void vulkan_blit_to_image(struct vulkan_touch target, const struct access *access);

/* render.c */
void vulkan_draw(struct vulkan_touch target, const struct access *access);
void vulkan_clear_by_load_op(struct vulkan_touch target, const struct access *access);
void vulkan_clear_in_pass(struct vulkan_touch target, const struct access *access);
void vulkan_resolve(struct vulkan_touch target, const struct access *access);
void vulkan_resolve_in_pass(struct vulkan_touch target, const struct access *access);

/* The colour or depth of a flat stroke. */
VkClearValue vulkan_clear_value(const struct vulkan_memory *image, const struct access *access);
