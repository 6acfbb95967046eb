// A finite sentinel keeps its value in the vertex stage, where only an infinity is replaced.
// RUN: --link --only varyings
// UNIFORM: limit 1e20 1e20 1e20 1e20
// UNIFORM: scale 5e-21 0 0 0 0 5e-21 0 0 0 0 5e-21 0 0 0 0 5e-21
// FIRES: affine-to-vertex
// PIXEL: 0.5 0.5 0.5 0.5
#version 330
in vec4 position;
out vec4 world;

void main()
{
    world = position;
    gl_Position = position;
}
