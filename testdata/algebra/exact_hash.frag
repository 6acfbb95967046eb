// The hash amplifies any change in rounding.
// RUN: --only algebra
// FIRES: algebra 0
// UNCHANGED
#version 330
in vec3 p;
in float x;
uniform float k;
uniform float m;
out vec4 color;

void main()
{
    color = vec4(fract(sin(p * x * k * m) * 43758.5453), 1.0);
}
