// A constant-folded sine differs from the GPU's, and the hash would amplify the difference.
// RUN: --only specialize
// FACT: uniform seed constant 12.9898
// FIRES: constant-uniform 0
// NOTE: still read
// UNCHANGED
#version 330
uniform float seed;
in vec2 uv;
out vec4 colour;

void main()
{
    colour = vec4(fract(sin(uv.x + sin(seed)) * 43758.5453));
}
