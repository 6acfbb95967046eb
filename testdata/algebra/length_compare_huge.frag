// The square of the bound overflows.
// RUN: --only length-compare
// FIRES: length-compare 0
// UNCHANGED
#version 330
in vec3 p;
out vec4 color;

void main()
{
    color = vec4(length(p) < 1.0e30);
}
