#version 450
// one of: PIXELS SAMPLES
// one of: UINT SINT FLOAT
#extension GL_GOOGLE_include_directive : require
#include "interop/image.glsl"

layout(location = 0) flat in int instance;
layout(location = 0) out OF_TYPE(vec4) colour;

// Each instance draws one slice, which is one sample.
void main()
{
    colour = FROM_BITS(to_view(texel_bits(ivec3(gl_FragCoord.xy, instance))));
#ifdef SAMPLES
    gl_SampleMask[0] = 1 << instance;
#endif
}
