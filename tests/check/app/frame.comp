#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Frame
{
    uint words[];
};
layout(push_constant) uniform Constants
{
    uint frame;
};

void main()
{
#ifndef IDLE
    words[gl_GlobalInvocationID.x] = frame;
#endif
}
