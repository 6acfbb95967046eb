// An equality test is sensitive to the last bit of its operands.
// RUN: --only algebra
// FIRES: algebra 0
// UNCHANGED
#version 330
in vec3 p;
in float x;
uniform vec3 tint;
uniform float k;
uniform float m;
out vec4 color;

void main()
{
    color = vec4(p * x * k * m == tint);
}
