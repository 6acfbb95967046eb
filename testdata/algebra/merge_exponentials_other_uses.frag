// Both exponentials have other uses, so merging saves nothing.
// RUN: --only merge-exponentials
// FIRES: merge-exponentials 0
// UNCHANGED
#version 330
in float x;
in float y;
out vec4 color;

void main()
{
    float a = exp2(-x), b = exp2(-y);
    color = vec4(a * b, a, b, 1.0);
}
