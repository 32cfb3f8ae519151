#version 450
// one of: VIEW_1D VIEW_2D VIEW_3D VIEW_SAMPLES
// one of: UINT SINT FLOAT
#extension GL_GOOGLE_include_directive : require
#include "interop/image.glsl"

layout(local_size_x = 128) in;
layout(binding = 1) buffer Staging
{
    uvec4 texels[];
};
layout(binding = 4) uniform OPAQUE(sampler) subject;

void main()
{
    ivec3 at = place(gl_GlobalInvocationID.x);
    if (at.z >= size.z)
        return;
#ifdef VIEW_SAMPLES
    uvec4 seen = TO_BITS(texelFetch(subject, ivec3(at.xy, 0), at.z));
#else
    vec3 extent = vec3(1);
    extent.AXES = textureSize(subject, 0);
    vec3 centre = (at + 0.5) / extent;
#ifndef VIEW_3D
    centre.z = at.z;
#endif
    uvec4 seen =
        TO_BITS(sampled ? textureLod(subject, centre.AXES, 0) : texelFetch(subject, at.AXES, 0));
#endif
    texels[gl_GlobalInvocationID.x] = from_view(seen);
}
