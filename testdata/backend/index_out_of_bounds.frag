// Inlining makes each index a constant that no compiler accepts, in a branch that is never taken.
// RUN: --always-emit
// UNIFORM: count 2
// CHECK: weights[2]
// CHECK: weights[0]
#version 330
uniform float weights[3];
uniform int count;
in vec4 shade;
out vec4 color;

float weigh(int i) { return i < count && i >= count - 2 ? weights[i] : 0.5; }
float pick(vec4 v, int i) { return i < count ? v[i] : 0.25; }

void main()
{
    color = vec4(weigh(5), weigh(-1), pick(shade * 2.0, 6), pick(shade, 1));
}
