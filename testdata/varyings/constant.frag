#version 300 es
precision highp float;
in vec4 colour;
flat in int mode;
in float seed;
out vec4 result;

void main()
{
    // A hash would amplify the rounding error of interpolation, so its input stays a varying.
    // CHECK: in float seed;
    // CHECK-NOT: mode
    result = colour * float(mode) + fract(sin(seed) * 43758.5);
}
