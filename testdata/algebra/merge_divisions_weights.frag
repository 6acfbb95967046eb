// High powers are tiny, so the product of two of them underflows.
// RUN: --only algebra --always-emit
// UNIFORM: bases 0.5 0.5
// UNIFORM: exponent 0
// FIRES: merge-divisions 0
// PIXEL: 1 1 1 1
#version 330
in vec4 tint;
uniform vec2 bases;
uniform float exponent;
out vec4 color;

void main()
{
    vec2 weights = pow(clamp(bases, 0.0, 1.0), vec2(exponent + 80.0));
    color = min(weights.x * abs(tint) + weights.x, weights.x) / (weights.x + 1e-30) * weights.y / (weights.y + 1e-30);
}
