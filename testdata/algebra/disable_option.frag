// RUN: --only algebra --disable normalize-dot,multiply-add
// FACT: varying x range 0 1
// FACT: uniform k range 0 1
// FIRES: regroup-product 1
// FIRES: normalize-dot 0
#version 330
in vec3 p;
in vec3 q;
in vec3 r;
in float x;
uniform float k;
uniform float m;
out vec4 color;

void main()
{
    color = vec4(r * x * k * m, dot(normalize(p), normalize(q)));
}
