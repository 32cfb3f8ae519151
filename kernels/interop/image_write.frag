#version 450
// one of: UINT SINT FLOAT
#extension GL_GOOGLE_include_directive : require
#include "interop/image.glsl"

layout(location = 0) out OF_TYPE(vec4) colour;

void main()
{
    colour = FROM_BITS(texel_bits(ivec3(gl_FragCoord.xy, 0)));
}
