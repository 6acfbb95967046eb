// Drivers select between the operands only while they can see that the weight is a step. With the step on the host,
// the infinite operand would give NaN.
// RUN: --host --only hoist
// UNIFORM: sentinel inf
// UNIFORM: level 0.25
// FIRES: hoist-value
// CHECK: step(
// PIXEL: 0.5 0.5 0.5 0.5
#version 330
uniform float sentinel, level;
in vec2 uv;
out vec4 color;

void main()
{
    color = vec4(mix(0.5, sentinel * (1.0 + abs(uv.x)), step(0.75, sqrt(level) * exp(level))));
}
