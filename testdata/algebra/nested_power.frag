// RUN: --only nested-power
// FIRES: nested-power 2
// CHECK-NOT: length(
// CHECK-COUNT: 2 pow(
#version 330
in vec3 p;
in vec3 q;
uniform float k;
out vec4 color;

void main()
{
    color = vec4(pow(max(pow(q, vec3(k)), 0.0), vec3(0.45)), pow(length(p), 2.6));
}
