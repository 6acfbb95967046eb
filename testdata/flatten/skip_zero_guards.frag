// RUN: --api gl --only skip-zero --always-emit
// FIRES: skip-zero 0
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
    // The factor is not clamped, is never 0, or is a divisor; the other operand has another use, or is too cheap.
    color = uv.x * heavy(tint);
    color += (max(uv.x - 0.1, 0.0) + 0.1) * heavy(tint.yzwx);
    color += min(abs(heavy(tint.zwxy)) / max(uv.x - 0.2, 0.0), 1.0);
    color += max(uv.x - 0.3, 0.0) * heavy(uv.xyxy);
    color *= heavy(uv.xyxy);
    color += max(uv.x - 0.4, 0.0) * tint;

    // The source already branches on the factor.
    float wet = uv.x * uv.y;
    if (wet > 0.01)
        color += clamp(wet, 0.0, 1.0) * heavy(uv.yxyx);

    // The shadow fetch needs all lanes of the quad.
    vec4 shadow = tint;
    if (enabled)
        shadow = heavy(texture(image, uv));
    color += max(uv.y - 0.5, 0.0) * shadow;
}
