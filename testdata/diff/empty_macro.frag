// A macro that is empty in this build is deleted with the declaration that it precedes.
// RUN: diff --only normalize-dot
// FACT: varying b range -1 1
// CHECK: - PRECISION vec3 n = normalize(a);
// CHECK: + float lambert = dot(a, b) * inversesqrt(dot(a, a));
// CHECK-NOT: PRECISION
#version 330
#ifndef PRECISION
#define PRECISION
#endif
in vec3 a, b;
out vec4 color;

void main()
{
    PRECISION vec3 n = normalize(a);
    float lambert = dot(n, b);
    color = vec4(lambert);
}
