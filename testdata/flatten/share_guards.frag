// Only one arm of a uniform branch runs, and two branches may both be skipped.
// RUN: --api gl --only share-branch-work --always-emit
// FIRES: share-branch-work 0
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
    if (enabled)
        color = tint + heavy(tint);
    else
        color = tint * heavy(tint);
    if (uv.x > 0.5)
        color += heavy(uv.xyxy);
    if (uv.y > 0.5)
        color *= heavy(uv.xyxy);
}
