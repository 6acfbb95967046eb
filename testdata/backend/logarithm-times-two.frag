// With a scalar 2.0 there, Mesa 22 would square only the first component.
// RUN: --always-emit
// CHECK: exp2(log2(tint) * vec4(2.0))
// UNIFORM: tint 0.5 0.25 0.75 1
// PIXEL: 0.25 0.0625 0.5625 1
#version 330
uniform vec4 tint;
out vec4 color;

void main()
{
    color = exp2(log2(tint) * vec4(2.0));
}
