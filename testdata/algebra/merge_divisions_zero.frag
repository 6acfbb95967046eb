// x / x is NaN at zero, which max turns into 0.
// RUN: --only merge-divisions
// FIRES: merge-divisions 0
// UNCHANGED
#version 330
in float x;
in float y;
out vec4 color;

void main()
{
    color = vec4(max(y / x * x, 0.0));
}
