#version 450
// one of: VIEW_1D VIEW_2D VIEW_3D
// one of: UINT SINT FLOAT
#extension GL_GOOGLE_include_directive : require
#include "interop/image.glsl"

#if defined(UINT)
#define SAMPLER OF_VIEW(usampler)
#define TO_BITS uvec4
#elif defined(SINT)
#define SAMPLER OF_VIEW(isampler)
#define TO_BITS uvec4
#else
#define SAMPLER OF_VIEW(sampler)
#define TO_BITS floatBitsToUint
#endif
layout(binding = 0) uniform SAMPLER subject;
layout(binding = 1) buffer Staging
{
    uvec4 texels[];
};

void main()
{
    if (place().z >= size.z)
        return;
    vec3 extent = vec3(1);
    extent.AXES = textureSize(subject, 0);
    vec3 centre = (place() + 0.5) / extent;
#ifndef VIEW_3D
    centre.z = place().z;
#endif
    if (sampled)
        texels[gl_GlobalInvocationID.x] = TO_BITS(textureLod(subject, centre.AXES, 0));
    else
        texels[gl_GlobalInvocationID.x] = TO_BITS(texelFetch(subject, place().AXES, 0));
}
