// At mediump this loop may run 10 or 11 times, and GL has no names for the members of an array of blocks.
// RUN: --host --only hoist
// FIRES: hoist-array 0
// UNCHANGED
#version 300 es
precision mediump float;
uniform float sigma;
uniform Light { vec4 direction; } lights[2];
in vec4 shade;
out vec4 color;

void main()
{
    color = shade * normalize(lights[1].direction);
    for (float x = 0.0; x < 1.0; x += 0.1)
        color += shade * exp2(-x * sigma);
}
