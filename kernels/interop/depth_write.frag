#version 450
#extension GL_GOOGLE_include_directive : require
#include "interop/image.glsl"

void main()
{
    gl_FragDepth = uintBitsToFloat(channel_value(ivec3(gl_FragCoord.xy, 0), 0));
}
