// Two sentinels would overflow in the dot product, so one vector is still normalized first.
// RUN: --only normalize-dot
// FIRES: normalize-dot 1
// CHECK-COUNT: 1 normalize(
// CHECK-COUNT: 1 inversesqrt(
#version 330
in vec3 p, q;
out vec4 color;

void main()
{
    color = vec4(dot(normalize(p), normalize(q)));
}
