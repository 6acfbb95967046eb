// The branch's result also feeds a floor. The position's product is still hoisted, as it is without the floor.
// RUN: --host --reorder-position
// FIRES: hoist-value 1
// CHECK: clip = mat4(hoisted_vert[0]
// CHECK: projection * model
#version 300 es
uniform mat4 projection, model;
in vec4 position;
out vec2 cell;

void main()
{
    vec4 clip = position;
    if (position.w > 0.5)
        clip = projection * model * position;
    cell = floor(clip.xy * 3.0);
    gl_Position = clip;
}
