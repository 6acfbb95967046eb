// RUN: --only regroup-product
// FACT: varying x range 0 1
// FACT: uniform k range 0 1
// FIRES: regroup-product 1
// CHECK: p * (
#version 330
in vec3 p;
in float x;
uniform float k;
uniform float m;
out vec4 color;

void main()
{
    color = vec4(p * x * k * m, 1.0);
}
