// The product of two epsilon guards underflows.
// RUN: --only algebra --always-emit
// UNIFORM: coverage 0
// FIRES: merge-divisions 0
// PIXEL: 0 0 0 0
#version 330
in vec4 tint;
uniform float coverage;
out vec4 color;

void main()
{
    vec4 texel = tint * coverage;
    color = texel / max(texel.a, 1e-25) / max(texel.g, 1e-25);
}
