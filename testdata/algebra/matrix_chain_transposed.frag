// RUN: --only matrix-chain
// FACT: uniform * range -4 4
// FACT: varying p range -9 9
// FIRES: matrix-chain 1
// CHECK-NOT: transpose
#version 330
in vec3 p;
uniform mat4 A;
uniform mat4 B;
out vec4 color;

void main()
{
    color = transpose(A * B) * vec4(p, 1.0);
}
