// RUN: --api gl --only share-branch-work
// FIRES: share-branch-work 1
// CHECK-COUNT: 2 sin(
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
    if (uv.x > 0.5)
        color = heavy(tint) + heavy(uv.xyxy);
    else
        color = tint * heavy(tint);
    color *= heavy(uv.xyxy);
}
