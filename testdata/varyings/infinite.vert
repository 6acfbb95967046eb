// RUN: --link --only varyings
// FIRES: affine-to-vertex 1
// UNIFORM: width 0
// UNIFORM: plane 1 1 1 9
// PIXEL: 1 1 1 1
#version 330
in vec4 position;
out vec4 world;

void main()
{
    world = abs(position) + 1.0;
    gl_Position = position;
}
