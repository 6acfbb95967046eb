// Infinities are clamped before interpolation, but a huge finite value must arrive unchanged.
// RUN: --link
// FIRES: flat-to-vertex
// UNIFORM: radius 1e7
// UNIFORM: scale 5e-22
// PIXEL: 0.5 0.5 0.5 1
#version 100
attribute vec4 position;

void main()
{
    gl_Position = position;
}
