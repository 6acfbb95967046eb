// Bounded terms that all cancel symbolically leave an exact result.
// RUN: --only algebra
// FIRES: distribute
// CHECK: main()
// CHECK-NOT: fract(
// PIXEL: 1.5 1.5 1.5 1.5
#version 330
in vec4 tint;
out vec4 color;

void main()
{
    vec4 t = fract(tint), square = t * t;
    color = (square + (6.0 - square - t) + t) * 0.25;
}
