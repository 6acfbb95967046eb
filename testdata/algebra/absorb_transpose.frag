// RUN: --only absorb-transpose,regroup-product
// FACT: varying x range 0 1
// FIRES: absorb-transpose 1
// CHECK: p * N
#version 330
in vec3 p;
in float x;
uniform float k;
uniform mat3 N;
out vec4 color;

void main()
{
    color = vec4(transpose(N) * p, 1.0) * x * k;
}
