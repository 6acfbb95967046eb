// RUN: optimize
// UNCHANGED
#version 330
// WARNING: @+1 only the driver knows the value of gl_MaxDrawBuffers
uniform vec4 tints[gl_MaxDrawBuffers];
out vec4 color;

void main()
{
    color = tints[tints.length() - 1];
}
