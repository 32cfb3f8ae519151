#pragma once

#include "layers/check/vulkan/layer.h"
#include "layers/check/vulkan/spirv.h"

struct pipeline {
    struct object object;
    struct shader_uses uses;
    uint32_t vertex_bindings; /* a bit for each that an attribute reads */
};
