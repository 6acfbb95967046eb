#version 300 es
precision mediump float;
// At mediump another order could overflow.
// RUN: --only matrix-chain
// FIRES: matrix-chain 0
// UNCHANGED
in vec3 p;
uniform mat4 A;
uniform mat4 B;
out vec4 color;

void main()
{
    color = A * B * vec4(p, 1.0);
}
