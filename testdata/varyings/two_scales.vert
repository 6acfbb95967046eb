// The second product may overflow. Interpolating it would then give NaN, where the original clamps it to a bound.
// RUN: --link --only varyings
// FACT: uniform * range -1e20 1e20
// FIRES: affine-to-vertex 1
#version 330
in vec4 position;
out vec4 world;

void main()
{
    world = position;
    gl_Position = position;
}
