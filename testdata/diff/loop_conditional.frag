// Code hoisted out of the loop keeps its #if, since other builds lack its uniforms.
// RUN: diff --only loop-invariant
// CHECK: + #ifndef FLAT
// CHECK: + float nearSum = near + far;
// CHECK-NOT: #if
// CHECK: + float farDifference = far - near;
// CHECK: + #endif
// CHECK: for (
#version 330
in vec3 a, b;
in vec2 uv;
out vec4 color;
uniform int steps;
#ifndef FLAT
in float near, far;
#endif

void main()
{
    float depth = uv.x;
    for (int i = 0; i < steps; i++) {
#ifdef FLAT
        depth *= 0.5;
#else
        depth = min(near + far, max(far - near, depth + uv.y));
#endif
    }
    color = vec4(depth);
}
