// RUN: --link --only varyings
// FIRES: dead-varying 2
// FIRES: affine-to-vertex 0
#version 330
in vec4 position;
out vec4 colour;
out vec4 spare;

void main()
{
    // CHECK-NOT: sin(
    colour = position;
    spare = sin(position);
    gl_Position = position;
}
