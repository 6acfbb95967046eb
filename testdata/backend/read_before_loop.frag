#version 330
// RUN: --always-emit --only specialize
uniform vec2 velocity;
uniform float gain;
uniform int count;
in vec2 uv;
out vec4 color;

void main()
{
    // A read stays on the side of the loop where the source had it.
    // CHECK: = velocity;
    // CHECK: for (
    // CHECK: * gain
    vec2 step_size = velocity, at = uv;
    for (int i = 0; i < (count & 7); i++)
        at = fract(at + step_size) * gain;
    color = at.xyxy;
}
