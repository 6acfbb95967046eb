// RUN: optimize
#version 330
#define SHADE(x) (x * gain)
out vec4 color;

void main()
{
    // ERROR: @+1 'gain' : undeclared identifier
    color = vec4(SHADE(1.0));
}
