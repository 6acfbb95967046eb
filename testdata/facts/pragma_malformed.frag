// RUN: --only specialize
#version 330
// ERROR: @+1 `range` needs two numbers
#pragma shaderhone uniform tint range 1
uniform vec4 tint;
out vec4 colour;

void main()
{
    colour = tint;
}
