// Interpolating a large phase would round it differently.
// RUN: --link --only varyings --always-emit
// FIRES: affine-to-vertex 0
#version 330
in vec4 position;
out vec4 world;

void main()
{
    world = position;
    gl_Position = position;
}
