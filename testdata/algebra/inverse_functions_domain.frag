// x may be negative, and y may overflow.
// RUN: --only inverse-functions
// FIRES: inverse-functions 0
// UNCHANGED
#version 330
in float x;
in float y;
out vec4 color;

void main()
{
    color = vec4(max(exp(log(x)), 0.0), log(exp(y)), 0.0, 1.0);
}
