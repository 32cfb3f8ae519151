// What the image shaders share. A 1D or 2D image is seen through an array view.
#if defined(VIEW_1D)
#define OF_VIEW(kind) kind##1DArray
#define AXES xz
#elif defined(VIEW_2D)
#define OF_VIEW(kind) kind##2DArray
#define AXES xyz
#else
#define OF_VIEW(kind) kind##3D
#define AXES xyz
#endif

layout(local_size_x = 128) in;

// struct image_job in shared/vulkan/image_task.c
layout(push_constant) uniform Job
{
    uvec4 size;
    uvec4 format;
    uvec4 pattern;
    uvec2 mask;
    bool sampled;
};

// The invocation's pixel. Those of the last group may lie beyond the last slice.
ivec3 place()
{
    uint i = gl_GlobalInvocationID.x;
    return ivec3(i % size.x, i / size.x % size.y, i / size.x / size.y);
}
