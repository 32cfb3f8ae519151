#version 450
// one of: UNIFORM INDIRECT

layout(local_size_x = 1) in;
layout(binding = 1) buffer Staging
{
    uint staging[];
};
layout(push_constant) uniform Job
{
    uint first;
};

#ifdef UNIFORM
// LONGEST_FETCH bytes, after up to 256 that align the binding.
layout(binding = 2) uniform Subject
{
    uvec4 words[272];
};

void main()
{
    uint i = first + gl_WorkGroupID.x;
    staging[gl_WorkGroupID.x] = words[i / 4][i % 4];
}
#else
// The three words that were read are the size of this dispatch.
void main()
{
    if (gl_WorkGroupID == uvec3(0))
        for (int i = 0; i < 3; i++)
            staging[first + i] = gl_NumWorkGroups[i];
}
#endif
