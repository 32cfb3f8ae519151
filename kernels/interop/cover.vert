#version 450

layout(location = 0) flat out int instance;

// One triangle that covers the viewport.
void main()
{
    instance = gl_InstanceIndex;
    gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1);
}
