// The translations of the two matrices may cancel, so the matrices are multiplied first.
// RUN: --only algebra --always-emit
// FIRES: matrix-chain 0
// CHECK: (to_decal * to_world) *
#version 330
in vec3 point;
uniform mat4 to_decal, to_world;
out vec4 color;

void main()
{
    color = to_decal * to_world * vec4(point, 1.0);
}
