/* What the shaders that write and read images are told. */
#pragma once

#include "shared/data/image/painting.h"
#include "shared/vulkan/hazards.h"

enum {
    IMAGE_GROUP_SIZE = 128
};

/* The push constants of kernels/interop/image.glsl. */
struct image_job {
    uint32_t size[4];
    struct pixel_format format;
    struct pattern pattern;
    struct brush brush;
    struct word_mask mask;
    uint32_t sampled;
};

struct image_job vulkan_writing_job(const struct image_spec *image, const struct access *access);
struct image_job vulkan_reading_job(const struct image_spec *image, enum route route);

/* The variant of a shader for this image, until the case ends. */
const char *vulkan_compute_variant(const char *shader, const struct image_spec *image);
const char *vulkan_fragment_variant(const char *shader, const struct image_spec *image);

/* In the layout that vulkan_begin_command() has given it. */
VkDescriptorImageInfo vulkan_bound_image(struct vulkan_memory *image);
/* Copies the image to packed pixels in `staging`. */
void vulkan_download_pixels(struct vulkan_touch image, struct vulkan_memory *staging);
/* The same for a scratch image. */
void vulkan_download_scratch(struct vulkan_memory *image, struct vulkan_memory *staging);
