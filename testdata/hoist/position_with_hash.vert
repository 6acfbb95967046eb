// The position must match that of a program without the floor, and the floor's product must stay on the GPU.
// RUN: --host --reorder-position
// FIRES: hoist-value 1
// CHECK: projection * model
// CHECK: gl_Position = mat4(hoisted_vert[0]
#version 300 es
uniform mat4 projection, model;
in vec4 position;
out vec2 cell;

void main()
{
    vec4 clip = projection * model * position;
    cell = floor(clip.xy * 3.0);
    gl_Position = clip;
}
