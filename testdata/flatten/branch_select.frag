// RUN(waves): --api gl --only branch-select
// RUN(old): --api gl --only branch-select --target geforce-fx
// FIRES(waves): branch-select 2
// CHECK(waves): if (
// CHECK(waves): sin(
// CHECK(waves): if (
// CHECK(waves): texture(
// UNCHANGED(old)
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
    color = mix(tint, heavy(tint), bvec4(uv.x > 0.5));
    // The condition is uniform across the quad, so the fetch may move into the branch too.
    color += mix(texture(image, heavy(uv.xyxy).xy), tint, bvec4(enabled));
}
