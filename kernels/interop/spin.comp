#version 450

layout(local_size_x = 1) in;
layout(binding = 0) buffer State
{
    uint state;
};
layout(push_constant) uniform Job
{
    uint spins;
};

// One link of a stall. Each starts from the last one's result, so none can be skipped.
void main()
{
    uint x = state;
    for (uint i = 0; i < spins; i++)
        x = (x ^ x >> 13) * 0x9e3779b1u + i;
    state = x;
}
