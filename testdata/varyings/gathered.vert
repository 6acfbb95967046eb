// RUN: --link
// FIRES: flat-to-vertex
#version 330
in vec4 position;

void main()
{
    gl_Position = position;
}
