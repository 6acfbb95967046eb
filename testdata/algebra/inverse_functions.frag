// RUN: --only inverse-functions
// FIRES: inverse-functions 1
// CHECK-NOT: acos(
#version 330
in float x;
out vec4 color;

void main()
{
    color = vec4(cos(acos(clamp(x, -1.0, 1.0))));
}
