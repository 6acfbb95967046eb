// RUN: --always-emit
#version 120

void main()
{
    // Only ftransform() is guaranteed to match a fixed-function pass.
    // CHECK: ftransform()
    gl_Position = ftransform();
    gl_FrontColor = gl_Color;
}
