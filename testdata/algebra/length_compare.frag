// RUN: --only length-compare
// FIRES: length-compare 2
// CHECK: dot(p, p) < 2.25
// CHECK-NOT: length(
#version 330
in vec3 p;
in vec3 q;
in vec3 r;
uniform float k;
out vec4 color;

void main()
{
    color = vec4(length(p) < 1.5, distance(q, r) > 2.5, 0.0, 1.0);
}
