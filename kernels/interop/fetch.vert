#version 450
// one of: VERTEX INDEX

// The target's side: POINTS_PER_ROW in consumers/vulkan/fetch.c.
const int SIDE = 64;
layout(location = 0) flat out uint value;
#ifdef VERTEX
layout(location = 0) in uint word;
#endif

// The nth value that was fetched becomes the nth pixel. Each index is drawn as instance n.
void main()
{
#ifdef VERTEX
    int n = gl_VertexIndex;
    value = word;
#else
    int n = gl_InstanceIndex;
    value = gl_VertexIndex;
#endif
    gl_Position = vec4((vec2(n % SIDE, n / SIDE) + 0.5) * 2 / SIDE - 1, 0, 1);
    gl_PointSize = 1;
}
