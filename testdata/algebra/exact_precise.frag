// `precise` requires the source's order of operations.
// RUN: --only algebra
// FIRES: algebra 0
// UNCHANGED
#version 400
in vec3 p;
in float x;
uniform float k;
uniform float m;
out vec4 color;

void main()
{
    precise vec3 kept = p * x * k * m;
    color = vec4(kept, 1.0);
}
