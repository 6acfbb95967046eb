// The product of two exponents may overflow.
// RUN: --only nested-power --always-emit
// FIRES: nested-power 0
#version 330
in vec4 base;
uniform vec4 inner, outer;
out vec4 color;

void main()
{
    color = pow(pow(abs(base), inner), outer);
}
