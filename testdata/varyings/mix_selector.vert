// Drivers select between the operands of a mix only while they can see that its weight is a step, so the step stays.
// RUN: --link --only varyings
// UNIFORM: sentinel inf
// UNIFORM: level 0.25
// FIRES: flat-to-vertex
// PIXEL: 0.5 0.5 0.5 0.5
#version 330
in vec4 position;
out vec2 uv;

void main()
{
    uv = position.xy;
    gl_Position = position;
}
