// RUN: --only merge-exponentials
// FIRES: merge-exponentials 1
// CHECK-COUNT: 1 exp2(
#version 330
in float x;
in float y;
out vec4 color;

void main()
{
    color = vec4(exp2(-x) * exp2(-y));
}
