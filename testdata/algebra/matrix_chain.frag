// RUN: --only matrix-chain
// FACT: uniform * range -4 4
// FACT: varying p range -9 9
// FIRES: matrix-chain 1
// CHECK: A * (B * (C * vec4(p, 1.0)))
#version 330
in vec3 p;
uniform mat4 A;
uniform mat4 B;
uniform mat4 C;
out vec4 color;

void main()
{
    color = A * B * C * vec4(p, 1.0);
}
