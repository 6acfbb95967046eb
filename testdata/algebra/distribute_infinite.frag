// If k is infinite, the original gives 1 and the distributed form gives NaN.
// RUN: --only algebra --host --api gl --always-emit
// FIRES: distribute 0
// CHECK: x + m
#version 330
in float x;
uniform float k;
uniform float m;
out vec4 color;

void main()
{
    color = vec4(min((x + m) * k, 1.0));
}
