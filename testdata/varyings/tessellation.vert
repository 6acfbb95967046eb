// RUN: --link --only varyings
// FIRES: dead-varying 1
#version 400
in vec4 position;
out vec4 colour;

void main()
{
    colour = position;
    gl_Position = position;
}
