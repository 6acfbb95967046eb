// The scale may be negative or zero.
// RUN: --only normalize-scaled
// FIRES: normalize-scaled 0
// UNCHANGED
#version 330
in vec3 p;
uniform float k;
out vec4 color;

void main()
{
    color = vec4(normalize(p * k), 1.0);
}
