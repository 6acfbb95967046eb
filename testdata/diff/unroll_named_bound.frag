// The loop remains as a fallback for other values of the macro.
// RUN: diff --only unroll-loop -D RADIUS=2
// CHECK: +void mainTrip(int i) {
// CHECK: + if (RADIUS == 2) {
// CHECK: + mainTrip(-2);
// CHECK: + mainTrip(2);
// CHECK: + } else {
// CHECK: + for (int i = -RADIUS; i <= RADIUS; i++)
// CHECK: + mainTrip(i);
#version 330
#include "long_body.glsl"
in vec4 tint;
out vec4 color;

void main()
{
    color = tint;
    for (int i = -RADIUS; i <= RADIUS; i++)
        color += longBody(color * cos(float(i)));
}
