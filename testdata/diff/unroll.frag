// The body keeps its text, the uninitialized sum is set to zero, and the function keeps the #if.
// RUN: diff --only unroll-loop
// FIRES: unroll-loop 1
// CHECK: +#ifndef FLAT
// CHECK: +void mainTrip(float i, inout vec4 wave, float weights[2], inout vec4 last) { // four waves
// CHECK: + last = longBody(wave * cos(i)); /* kept */
// CHECK: +#endif
// CHECK: + vec4 last = vec4(0.0);
// CHECK: + mainTrip(0.5, wave, weights, last);
// CHECK: + mainTrip(2.0, wave, weights, last);
// CHECK-NOT: mainTrip(2.5
#version 330
#include "long_body.glsl"
in vec4 tint;
out vec4 color;

void main()
{
    vec4 wave = tint;
    float weights[2] = float[2](tint.x, 0.5);
    vec4 last;
#ifdef FLAT
    last = tint;
#else
    for (float i = 0.5; i < 2.2; i += 0.5) { // four waves
        last = longBody(wave * cos(i)); /* kept */
        wave += last * weights[0];
    }
#endif
    color = wave + last;
}
