// RUN: --only constant-power
// FIRES: constant-power 2
// CHECK-NOT: pow(
#version 330
in vec3 p;
in float x;
out vec4 color;

void main()
{
    color = vec4(pow(abs(p), vec3(3.0)), pow(x, 0.5));
}
