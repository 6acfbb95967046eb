// The ranges prove that the product of the squared lengths is a normal number.
// RUN: --only algebra
// FIRES: normalize-dot
// CHECK-COUNT: 1 inversesqrt(
#version 330
in vec3 p;
in vec3 q;
out vec4 color;

void main()
{
    color = vec4(dot(normalize(clamp(p, 0.1, 9.0)), normalize(clamp(q, 0.1, 9.0))));
}
