// Reassociation changes rounding, so --exact disables it.
// RUN: --only algebra --exact
// FIRES: algebra 0
// UNCHANGED
#version 330
in vec3 p;
in vec3 q;
in float x;
uniform float k;
uniform float m;
out vec4 color;

void main()
{
    color = vec4(p * x * k * m, dot(normalize(p), normalize(q)));
}
