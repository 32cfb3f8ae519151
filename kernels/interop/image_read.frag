#version 450
// one of: UINT SINT FLOAT
#extension GL_GOOGLE_include_directive : require
#include "interop/image.glsl"

layout(binding = 4) uniform OPAQUE(sampler) subject;
layout(location = 0) out uvec4 texel;

void main()
{
    vec2 at = gl_FragCoord.xy / textureSize(subject, 0).xy;
    texel = from_view(TO_BITS(texture(subject, vec3(at, 0))));
}
