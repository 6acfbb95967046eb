// RUN: --api gl --only unroll-loop --always-emit
// FIRES: unroll-loop 0
#version 330
uniform sampler2D image, mask;
uniform bool enabled;
uniform int count;
in vec2 uv;
in vec4 tint;
out vec4 color;

vec4 bend(vec4 x)
{
    x = x * x.yzwx * 0.5 + x.wzyx * 0.25;
    x = x * x.yzwx * 0.5 + x.wzyx * 0.25;
    x = x * x.yzwx * 0.5 + x.wzyx * 0.25;
    return x;
}

vec4 long_body(vec4 x)
{
    return bend(bend(bend(bend(bend(bend(clamp(x, 0.0, 1.0)))))));
}

void main()
{
    color = tint;
    // The driver unrolls this one itself.
    for (int i = 0; i < 4; i++)
        color *= cos(float(i));
    // The trip count is too high.
    for (int i = 0; i < 9; i++)
        color = long_body(color * cos(float(i)));
    // Constant-folding the sine would change the values of the hash.
    for (int i = 0; i < 4; i++)
        color = long_body(color + fract(sin(float(i)) * 43758.5));
}
