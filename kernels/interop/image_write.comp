#version 450
// one of: VIEW_1D VIEW_2D VIEW_3D
// one of: UINT SINT FLOAT
#extension GL_GOOGLE_include_directive : require
#include "interop/image.glsl"

layout(local_size_x = 128) in;
layout(binding = 3) uniform writeonly OPAQUE(image) subject;

void main()
{
    ivec3 at = place(gl_GlobalInvocationID.x);
    if (at.z < size.z)
        imageStore(subject, at.AXES, FROM_BITS(texel_bits(at)));
}
