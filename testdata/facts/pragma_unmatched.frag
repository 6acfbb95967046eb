// RUN: --only specialize
#version 330
// ERROR: @+1 no uniform `tnit`
#pragma shaderhone uniform tnit constant 1
uniform vec4 tint;
out vec4 colour;

void main()
{
    colour = tint;
}
