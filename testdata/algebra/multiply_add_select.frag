// If the mix were expanded, an infinity in the operand with weight 0 would give NaN.
// RUN(choice): --only algebra --always-emit -D WEIGHT=step(0.5,k.xyz)
// CHECK(choice): mix(
// RUN(blend): --only algebra --always-emit -D WEIGHT=k.x
// FACT: uniform k range 0 1
// FACT: uniform near,far range 0 inf
// FACT: varying tint range 0 inf
// CHECK-NOT(blend): mix(
#version 330
uniform vec3 k;
uniform vec3 near, far;
in vec3 tint;
out vec4 color;

void main()
{
    color = vec4(tint + near + mix(near, far, WEIGHT), 1.0);
}
