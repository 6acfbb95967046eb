// Both products have other uses, so factoring saves nothing.
// RUN: --only factor-select
// FIRES: factor-select 0
// UNCHANGED
#version 330
in vec3 p;
in vec3 q;
in float x;
uniform vec3 tint;
out vec4 color;

void main()
{
    vec3 a = p * tint, b = q * tint;
    color = vec4(x > 0.5 ? a : b, dot(a, b));
}
