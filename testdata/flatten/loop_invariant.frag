// RUN: --api gl --only loop-invariant
// FIRES: loop-invariant 1
// CHECK: sin(
// CHECK: for (
#version 330
uniform sampler2D image, mask;
uniform bool enabled;
uniform int count;
in vec2 uv;
in vec4 tint;
out vec4 color;

vec4 heavy(vec4 x)
{
    return sin(x * 3.0) * cos(x.yzwx * 5.0) + exp2(-x * x) * sqrt(abs(x.wzyx));
}

void main()
{
    color = tint;
    for (int i = 0; i < (count & 7); i++)
        color = color * 0.5 + heavy(tint);
}
