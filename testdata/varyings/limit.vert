// RUN: --link --only varyings
// FIRES: affine-to-vertex
#version 100
attribute vec4 position;
varying vec4 world;

void main()
{
    world = position;
    gl_Position = position;
}
