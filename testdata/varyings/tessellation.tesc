#version 400
layout(vertices = 3) out;
in vec4 colour[];
// The evaluation stage does not read this output, but other invocations of this stage do.
// CHECK: out vec4 scratch[];
// CHECK-NOT: unread
out vec4 scratch[];
out vec4 corner[];
patch out vec4 unread;

void main()
{
    scratch[gl_InvocationID] = colour[gl_InvocationID] * 0.5;
    barrier();
    corner[gl_InvocationID] = scratch[(gl_InvocationID + 1) % 3];
    unread = colour[0];
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelInner[0] = gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 1.0;
}
