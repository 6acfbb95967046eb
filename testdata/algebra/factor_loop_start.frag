// The first term may cancel the initial value, so the terms are not summed separately from it.
// RUN: --only factor-loop --always-emit
// FACT: uniform scale range 0 1
// FIRES: factor-loop 0
#version 330
in vec4 local;
uniform vec4 negative_eye, scale, offsets[16];
out vec4 color;

void main()
{
    color = negative_eye;
    for (int i = 0; i < 16; i++)
        color += offsets[i] * local * scale;
}
