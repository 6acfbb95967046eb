// The second condition keeps its branch, which guards an index.
// RUN: --api gl --only flatten-branch --always-emit
// FIRES: flatten-branch 1
// CHECK-COUNT: 1 ||
// CHECK: if (
// CHECK: limits[
#version 330
uniform float limits[4];
uniform int pick;
in vec2 uv;
out vec4 color;

void main()
{
    bool outside = uv.x < 0.2 || uv.y * 2.0 > 1.0;
    bool above = uint(pick) < 4u && uv.x > limits[pick];
    color = vec4(outside, above, 0.0, 1.0);
}
