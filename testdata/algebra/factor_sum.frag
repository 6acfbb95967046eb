// RUN: --only factor-sum
// FACT: varying * range 0 9
// FACT: uniform tint range 0 inf
// FIRES: factor-sum 1
// CHECK-COUNT: 2 tint
#version 330
in vec3 p;
in vec3 q;
in vec3 r;
in float x;
in float y;
in float z;
uniform vec3 tint;
out vec4 color;

void main()
{
    color = vec4(p * tint * x + q * tint * y + r * tint * z, 1.0);
}
