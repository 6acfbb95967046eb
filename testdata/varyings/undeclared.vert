// RUN: --link --only varyings
// FIRES: dead-varying 1
#version 330
in vec4 position;
out vec4 colour;

void main()
{
    colour = sin(position);
    gl_Position = position;
}
