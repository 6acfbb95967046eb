// The second weight is a step, so drivers select, and an infinite `far` has no effect where the step is 0.
// Expanding the mix would multiply that infinity by zero.
// RUN: --only algebra
// UNCHANGED
#version 330
uniform float far;
in vec2 uv, tint;
out vec4 color;

void main()
{
    vec2 weight = vec2(fract(uv.x), step(0.5, uv.y));
    color = vec4(mix(vec2(0.0), tint * far, weight) * 2.0, 0.0, 1.0);
}
