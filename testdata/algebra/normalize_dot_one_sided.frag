// RUN: --only normalize-dot
// FIRES: normalize-dot 1
// CHECK: dot(p, tint)
// CHECK-NOT: normalize(
#version 330
in vec3 p;
uniform vec3 tint;
out vec4 color;

void main()
{
    color = vec4(max(dot(normalize(p), tint), 0.0));
}
