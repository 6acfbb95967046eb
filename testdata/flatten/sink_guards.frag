// RUN: --api gl --only sink-into-branch --always-emit
// FIRES: sink-into-branch 0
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
    vec4 both = heavy(tint), looped = heavy(tint.yzwx), coordinate = heavy(uv.xyxy), texel = texture(mask, heavy(uv.yxyx).xy);
    if (uv.x > 0.5)
        color = tint + both;
    else
        color = tint * both;
    for (int i = 0; i < (count & 3); i++)
        color *= looped;

    // The other lanes of the quad must still compute the coordinate and execute the fetch.
    if (gl_FragCoord.x > 8.0)
        color += texture(image, coordinate.xy) + texel;
}
