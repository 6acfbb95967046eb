// RUN: --link --only varyings
// FIRES: flat-to-vertex 1
#version 100
attribute vec4 position;

void main()
{
    // CHECK: uniform mediump float angle;
    gl_Position = position;
}
