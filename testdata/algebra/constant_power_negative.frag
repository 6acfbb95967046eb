// On a GPU, pow gives NaN for a negative base, and min turns that NaN into 1.
// RUN: --only constant-power
// FIRES: constant-power 0
// UNCHANGED
#version 330
in float x;
out vec4 color;

void main()
{
    color = vec4(min(pow(x, 3.0), 1.0));
}
