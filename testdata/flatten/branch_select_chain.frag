// Both operands of the second select use the first select, so the two cannot share a branch.
// RUN: --api gl --only branch-select
// FIRES: branch-select 2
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
    bvec4 pick = bvec4(uv.x > 0.5);
    vec4 first = mix(tint, heavy(tint), pick) * 0.5;
    color = mix(heavy(first), first, pick);
}
