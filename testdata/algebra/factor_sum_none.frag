// The terms have no common factor.
// RUN: --only factor-sum
// FIRES: factor-sum 0
// UNCHANGED
#version 330
in vec3 p;
in vec3 q;
in float x;
in float y;
out vec4 color;

void main()
{
    color = vec4(p * x + q * y, 1.0);
}
