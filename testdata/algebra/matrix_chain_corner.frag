// RUN: --only matrix-chain
// FACT: uniform * range -4 4
// FACT: varying p range -9 9
// FIRES: matrix-chain 1
#version 330
in vec3 p;
uniform mat4 A;
uniform mat4 B;
out vec4 color;

void main()
{
    color = vec4(mat3(A * B) * p, 1.0);
}
