// RUN: --only specialize
// FACT: uniform weights constant 0.25 0.5 0.125
// FACT: uniform shifts[0] constant 0
// FIRES: constant-array 1
#version 330
uniform float weights[3], shifts[3];
uniform sampler2D image;
in vec2 uv;
out vec4 colour;

// CHECK: 0.25, 0.5, 0.125
// The facts give only one element of this array.
// CHECK: shifts[
void main()
{
    colour = vec4(0.0);
    for (int i = 0; i < 3; i++)
        colour += texture(image, uv + shifts[i]) * weights[i];
}
