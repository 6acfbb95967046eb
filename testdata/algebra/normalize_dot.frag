// RUN: --only normalize-dot
// FIRES: normalize-dot 1
// CHECK: dot(p, q)
// CHECK-NOT: normalize(
// CHECK-COUNT: 2 inversesqrt(
#version 330
in vec3 p;
in vec3 q;
out vec4 color;

float facing(vec3 a, vec3 b)
{
    vec3 first = normalize(a);
    return max(dot(first, normalize(b)), 0.0);
}

void main()
{
    color = vec4(facing(p, q));
}
