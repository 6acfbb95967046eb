// RUN: --api gl --only sink-into-branch
// FIRES: sink-into-branch 2
// CHECK: if (
// CHECK: sin(
// CHECK: if (enabled)
// CHECK: texture(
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
    vec4 work = heavy(tint), texel = texture(image, heavy(uv.xyxy).xy);
    color = tint;
    if (uv.x > 0.5)
        color += work;
    if (enabled)
        color *= texel;
}
