// The arithmetic of other waves already hides the fetch latency.
// RUN: --api gl --only lift-fetch
// UNCHANGED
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
    float lit = textureLod(mask, uv, 0.0).r;
    if (lit > 0.5)
        lit = textureLod(image, uv, 0.0).r;
    color = heavy(heavy(lit * tint));
}
