// RUN: --api gl --only branch-select --always-emit
// FIRES: branch-select 0
#version 400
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
    // The operand is too cheap, has another use, or is selected per component.
    color = mix(tint, tint * tint, bvec4(uv.x > 0.1));
    color += mix(tint, heavy(tint), bvec4(uv.x > 0.2)) * heavy(tint);
    color += mix(tint, heavy(tint.wzyx), greaterThan(tint, vec4(0.5)));

    precise vec4 exact = mix(tint, sin(tint * 7.0) * cos(tint * 9.0) + exp2(-tint * uv.x) * sqrt(abs(tint)), bvec4(uv.x > 0.3));
    color += exact;

    // Derivatives and implicit LODs need all lanes of the quad.
    color += mix(tint, dFdx(heavy(uv.xyxy)), bvec4(uv.x > 0.4));
    color += mix(tint, texture(image, heavy(uv.yxyx).xy), bvec4(uv.x > 0.5));
}
