// RUN: diff --only normalize-dot
// FACT: varying b range -1 1
// NO-DRAW: the edit is in another file
// CHECK: +++ b/lambert.glsl
// CHECK: + return dot(n, l) * inversesqrt(dot(n, n));
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
#include "lambert.glsl"

void main()
{
    color = vec4(lambert(a, b));
}
